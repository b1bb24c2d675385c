from typing import Any

from django import template

from accounts.models import Member, User
from coaching.calls import selectors
from devices.selectors import units_of

register = template.Library()

LISTED = 10


@register.inclusion_tag("coaching/calls/next.html")
def next_call(member: Member) -> dict[str, Any]:
    if not (call := selectors.next_call(member)):
        return {}
    at = call.at.astimezone(member.zone)
    clock = units_of(member).amount("wake_time", 60 * at.hour + at.minute)
    return {"call": call, "day": at.date(), "clock": clock}


@register.inclusion_tag("coaching/calls/form.html", takes_context=True)
def next_call_form(context: template.Context, member: Member) -> dict[str, Any]:
    return {"member": member, "call": selectors.next_call(member), "csrf_token": context.get("csrf_token")}


@register.inclusion_tag("coaching/calls/coming.html")
def coming_calls(coach: User) -> dict[str, Any]:
    return {"calls": selectors.coming_calls().filter(coach=coach)[:LISTED]}
