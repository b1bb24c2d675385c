from typing import Any

from django import template

from accounts.models import Member, User
from coaching.weeks.selectors import unread_week, waiting_week_ids

register = template.Library()


@register.inclusion_tag("coaching/weeks/prompt.html")
def week_prompt(member: Member) -> dict[str, Any]:
    return {"review": unread_week(member)}


@register.inclusion_tag("coaching/weeks/tabs.html")
def queue_tabs(coach: User, tab: str) -> dict[str, Any]:
    return {"tab": tab, "waiting": len(waiting_week_ids(coach))}
