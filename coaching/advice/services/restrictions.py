"""Things never to advise a member on."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import Member, User
from coaching.advice.selectors.restrictions import closed_topics, covered_by, named_by
from coaching.advice.services.sending import lock_and_require_coach


@transaction.atomic
def rule_out(*, member: Member, coach: User, topic: str, reason: str = "") -> None:
    """Advice on it that is out already, or about to go, is withdrawn. Where a coach gave their own advice no
    topic, its words decide."""
    lock_and_require_coach(member, coach)
    closed = covered_by([topic]) - closed_topics(member)
    member.restrictions.update_or_create(topic=topic, defaults={"coach": coach, "reason": reason})
    out = member.recommendations.filter(withdrawn_at=None)
    unfiled = [advice.pk for advice in out.filter(topic="") if named_by(advice.words, closed)]
    out.filter(Q(topic__in=closed) | Q(pk__in=unfiled)).update(withdrawn_at=timezone.now())


@transaction.atomic
def allow_again(*, member: Member, coach: User, topic: str) -> None:
    lock_and_require_coach(member, coach)
    member.restrictions.filter(topic=topic).delete()
