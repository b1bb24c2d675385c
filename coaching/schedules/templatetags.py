from django import template

from accounts.models import Member
from devices.selectors import units_of

register = template.Library()


@register.simple_tag
def figure(member: Member, name: str, value: float | str | None) -> str:
    """A missing key reaches a tag as an empty string."""
    return units_of(member).amount(name, value) if isinstance(value, int | float) else "–"
