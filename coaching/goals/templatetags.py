from typing import Any

from django import template
from django.template import Context

from accounts.access import as_user
from accounts.models import Member
from coaching.goals.picture import track_of
from coaching.goals.selectors import goals_of, goals_seen, progress_seen

register = template.Library()
register.filter(track_of)


@register.inclusion_tag("coaching/goals/goals.html", takes_context=True)
def goals_panel(context: Context, member: Member) -> dict[str, Any]:
    return {"member": member, "goals": goals_seen(member, as_user(context["request"]))}


@register.simple_tag(takes_context=True)
def goal_progress(context: Context, member: Member) -> object:
    """For `coaching/goals/progress.html`, one at a time."""
    return progress_seen(member, as_user(context["request"]))


@register.simple_tag
def goals_in_words(member: Member) -> object:
    return [goal for goal in goals_of(member) if not goal.reached and not goal.metric]
