"""Things never to advise a member on."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import Member, User
from coaching.advice.models import State
from coaching.advice.selectors.restrictions import covered_by, restricted_topics
from coaching.advice.selectors.state import with_state
from coaching.advice.services.sending import lock_and_require_coach
from insights.catalogue.topics import topic_of


@transaction.atomic
def rule_out(*, member: Member, coach: User, topic: str, reason: str = "") -> None:
    """Advice that is filed under it, or has a target on it, is withdrawn. Its words decide nothing."""
    lock_and_require_coach(member, coach)
    closed = covered_by([topic]) - restricted_topics(member)
    member.restrictions.update_or_create(topic=topic, defaults={"coach": coach, "reason": reason})
    habits = [name for key in closed for name in topic_of(key).metrics]
    on_it = with_state(member.recommendations.filter(Q(topic__in=closed) | Q(habit__in=habits)))
    # What is switched off could come back. Whatever else is over stays in the record as it is.
    out = [
        each.pk
        for each in on_it
        if not each.state.is_over or each.state in (State.SWITCHED_OFF, State.UNSUITED)
    ]
    member.recommendations.filter(pk__in=out).update(withdrawn_at=timezone.now())


@transaction.atomic
def allow_again(*, member: Member, coach: User, topic: str) -> None:
    lock_and_require_coach(member, coach)
    member.restrictions.filter(topic=topic).delete()
