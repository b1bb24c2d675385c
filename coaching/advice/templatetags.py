from typing import Any

from django import template
from django.template import RequestContext

from accounts.access import as_coach
from accounts.models import Member
from coaching.advice.forms.restrictions import RestrictionForm
from coaching.advice.models import Recommendation
from coaching.advice.selectors.receipts import progress
from coaching.advice.selectors.restrictions import closed_topics, named_by
from coaching.advice.selectors.sent import faded, sent_by_coaches
from coaching.advice.selectors.state import state_of, with_state

register = template.Library()
register.filter(state_of)
register.simple_tag(lambda: Recommendation.Response.choices, name="possible_responses")


@register.inclusion_tag("coaching/advice/sent_panel.html", takes_context=True)
def sent_panel(context: RequestContext, member: Member) -> dict[str, Any]:
    coach = as_coach(context.request)
    sent = with_state(sent_by_coaches(coach).filter(member=member).defer("chart", "basis"))
    reached, closed = progress(sent), closed_topics(member)
    return {
        "member": member,
        "rows": [(advice, reached[advice.pk], named_by(advice.action, closed)) for advice in sent],
        "faded": set(faded(coach).filter(member=member).values_list("pk", flat=True)),
        **{name: context.get(name) for name in ("email_is_sent", "public_url")},
    }


@register.inclusion_tag("coaching/advice/restrictions_panel.html")
def restrictions_panel(member: Member) -> dict[str, Any]:
    return {"member": member, "restrictions": member.restrictions.all(), "form": RestrictionForm(member)}
