from typing import Any

from django import template
from django.template import Context

from accounts.access import as_user
from accounts.models import Member
from coaching.good_nights.selectors import hidden_from
from coaching.weight.eating import eating_weeks
from coaching.weight.selectors import weight_trend
from insights.methods.weight import WEIGHT

register = template.Library()


@register.inclusion_tag("coaching/weight/panel.html")
def weight_panel(member: Member) -> dict[str, Any]:
    """For the member's own pages."""
    return {"weight": None if WEIGHT in hidden_from(member) else weight_trend(member)}


@register.inclusion_tag("coaching/weight/eating.html", takes_context=True)
def eating_panel(context: Context, member: Member, days: int) -> dict[str, Any]:
    viewer = as_user(context["request"])
    return {"weeks": eating_weeks(member, viewer, days), "own": member.user_id == viewer.pk}
