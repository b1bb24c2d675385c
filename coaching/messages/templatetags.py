from typing import Any

from django import template

from accounts.access import as_user, log_access
from accounts.models import Member
from coaching.advice.models import Recommendation
from coaching.messages.selectors import conversations as messages
from coaching.messages.selectors.threads import thread_of
from coaching.worries.selectors import urgent_help

register = template.Library()
register.simple_tag(urgent_help)
register.simple_tag(messages.reply_hours)


@register.inclusion_tag("coaching/messages/thread.html", takes_context=True)
def thread(context: template.Context, member: Member, recommendation: Recommendation) -> dict[str, Any]:
    """The messages under a recommendation, on a page of the member's or of their coach's."""
    viewer = as_user(context["request"])
    side = messages.Side.of(member, viewer)
    if not side.recommendations().filter(pk=recommendation.pk).exists():
        return {}
    shown = thread_of(side, recommendation)
    if shown.lines:
        log_access(viewer=viewer, members=[member], what="messages")
    return {"thread": shown}
