from typing import Any

from django import template
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member
from coaching.schedules.selectors import nights_of, weeks_of
from devices.selectors import units_of
from devices.selectors.schedule import Schedule, open_schedule

register = template.Library()
register.filter(open_schedule)

SHIFTS_LISTED = 7


@register.inclusion_tag("coaching/schedules/panel.html")
def schedule_panel(member: Member) -> dict[str, Any]:
    """For their coach. A schedule is open only while the coach may see their sleep."""
    today = timezone.localdate(timezone=member.zone)
    shared = Kind.SLEEP | Kind.HABITS in Kind(member.consent.kinds)
    shifts = [each for each in Schedule(member).all_shifts if shared and each.end.date() >= today]
    schedule = open_schedule(member)
    weeks = weeks_of(nights_of(member), diary_first=schedule.diary_first) if schedule else ()
    latest = [week for week in weeks if week.schedule == schedule and week.nights][-1:]
    return {"member": member, "schedule": schedule, "latest": latest, "shifts": shifts[:SHIFTS_LISTED]}


@register.simple_tag
def figure(member: Member, name: str, value: float | str | None) -> str:
    """A missing key reaches a tag as an empty string."""
    return units_of(member).amount(name, value) if isinstance(value, int | float) else "–"
