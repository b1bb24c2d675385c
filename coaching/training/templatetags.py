from typing import Any

from django import template
from django.template import Context

from accounts.access import as_user
from accounts.models import Member
from coaching.training.selectors import session_to_rate, training_of
from coaching.training.sessions import EFFORTS

register = template.Library()
register.simple_tag(session_to_rate)


@register.simple_tag(takes_context=True)
def recent_training(context: Context, member: Member) -> Any:
    """For `coaching/training/panel.html`."""
    return training_of(member, as_user(context["request"]))


@register.simple_tag
def efforts() -> list[tuple[int, str]]:
    return [(step, EFFORTS.get(step, "")) for step in range(1, 11)]
