from typing import Any

from django import template

from accounts.models import Member
from devices.selectors import units_of
from devices.selectors.schedule import open_schedule

register = template.Library()


@register.inclusion_tag("coaching/schedules/panel.html")
def schedule_panel(member: Member) -> dict[str, Any]:
    """A schedule is open only while their coach may see their sleep."""
    return {"member": member, "schedule": open_schedule(member)}


@register.simple_tag
def figure(member: Member, name: str, value: float | str | None) -> str:
    """A missing key reaches a tag as an empty string."""
    return units_of(member).amount(name, value) if isinstance(value, int | float) else "–"
