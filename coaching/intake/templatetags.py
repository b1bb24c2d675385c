from typing import Any

from django import template

from accounts.models import Member
from coaching.intake.models import CM_PER_INCH

register = template.Library()


@register.inclusion_tag("coaching/intake/intake_prompt.html")
def intake_prompt(member: Member) -> dict[str, Any]:
    return {"wanted": not hasattr(member, "intake") and not member.archived_at}


@register.filter
def feet_and_inches(cm: float) -> str:
    return "{} ft {} in".format(*divmod(round(cm / CM_PER_INCH), 12))
