"""Panels for a coach's page of a member."""

from typing import Any

from django import template
from django.template import RequestContext

from accounts.access import as_coach
from accounts.models import Member
from coaching.forms.restrictions import RestrictionForm
from coaching.selectors.cards import cards
from coaching.selectors.receipts import progress
from coaching.selectors.restrictions import closed_topics, named_by
from coaching.selectors.sent import faded, sent_by_coaches
from coaching.selectors.triage import State, triage_one

register = template.Library()


@register.inclusion_tag("coaching/review/findings_panel.html", takes_context=True)
def findings_panel(context: RequestContext, member: Member) -> dict[str, Any]:
    entries = sorted(
        triage_one(as_coach(context.request), member), key=lambda entry: (entry.place, -entry.priority)
    )
    states = {entry.pk: entry.state for entry in entries}
    told = cards(list(states))
    groups = {state: [card for card in told if states[card.finding.pk] == state] for state in State}
    return {
        "queued": groups.pop(State.QUEUED),
        "others": [(state.label, group) for state, group in groups.items() if group],
    }


@register.inclusion_tag("coaching/review/sent_panel.html", takes_context=True)
def sent_panel(context: RequestContext, member: Member) -> dict[str, Any]:
    coach = as_coach(context.request)
    sent = sent_by_coaches(coach).filter(member=member).defer("chart", "basis")
    reached, closed = progress(sent), closed_topics(member)
    return {
        "member": member,
        "rows": [(advice, reached[advice.pk], named_by(advice.action, closed)) for advice in sent],
        "faded": set(faded(coach).filter(member=member).values_list("pk", flat=True)),
        **{name: context.get(name) for name in ("email_is_sent", "public_url")},
    }


@register.inclusion_tag("coaching/review/restrictions_panel.html")
def restrictions_panel(member: Member) -> dict[str, Any]:
    return {"member": member, "restrictions": member.restrictions.all(), "form": RestrictionForm(member)}
