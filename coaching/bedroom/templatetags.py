from typing import Any

from django import template

from accounts.models import Member
from devices.connections.states import home_card

register = template.Library()


@register.inclusion_tag("coaching/bedroom/panel.html", takes_context=True)
def bedroom_panel(context: template.Context, member: Member) -> dict[str, Any]:
    return {"card": home_card(member), "page": context["request"].path}
