from typing import Any

from django import template
from django.template import RequestContext

from accounts.access import as_coach
from accounts.models import Member
from coaching.review.selectors.cards import cards
from coaching.review.selectors.triage import QueueState, rejections, triage_one
from devices.selectors import units_of
from insights.catalogue.topics import topic_of

register = template.Library()


@register.inclusion_tag("coaching/review/findings_panel.html", takes_context=True)
def findings_panel(context: RequestContext, member: Member) -> dict[str, Any]:
    entries = sorted(
        triage_one(as_coach(context.request), member), key=lambda entry: (entry.place, -entry.priority)
    )
    states = {entry.pk: entry.state for entry in entries}
    told = cards(list(states))
    groups = {state: [card for card in told if states[card.finding.pk] == state] for state in QueueState}
    rejected = rejections(as_coach(context.request)).filter(member=member).order_by("-at")
    noted = groups.pop(QueueState.NOTED)
    return {
        "going_well": [card for card in noted if card.gist.good_news],
        "noted": [card for card in noted if not card.gist.good_news],
        "later": groups.pop(QueueState.LATER),
        "rejected": [(review, units_of(member).spelled(topic_of(review.topic).label)) for review in rejected],
        "queued": groups.pop(QueueState.QUEUED),
        "others": [(state.label, group) for state, group in groups.items() if group],
    }
