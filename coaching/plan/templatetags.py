from typing import Any

from django import template
from django.utils import timezone

from accounts.models import Member
from coaching.plan.selectors.tonight import tonight

register = template.Library()


@register.inclusion_tag("coaching/plan/panel.html")
def plan_panel(member: Member, folded: bool = False) -> dict[str, Any]:
    return {"member": member, "tonight": tonight(member, timezone.now()), "folded": folded}
