from typing import Any

from django import template

from accounts.models import Member

register = template.Library()


@register.inclusion_tag("coaching/goals/goals.html")
def goals_panel(member: Member) -> dict[str, Any]:
    return {"member": member}
