from typing import Any

from django import template

from accounts.models import Member
from coaching.good_nights.selectors import hidden_from
from coaching.weight.selectors import weight_trend
from insights.methods.weight import WEIGHT

register = template.Library()


@register.inclusion_tag("coaching/weight/panel.html")
def weight_panel(member: Member) -> dict[str, Any]:
    """For the member's own pages."""
    return {"weight": None if WEIGHT in hidden_from(member) else weight_trend(member)}
