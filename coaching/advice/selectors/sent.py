"""What a coach's members have been sent."""

from django.db.models import OuterRef, Q, QuerySet, Subquery

from accounts.models import User
from accounts.selectors import of_coach, within_consent
from coaching.advice.models import Recommendation
from coaching.advice.selectors.state import still_open
from devices.metrics import YES_NO_OF
from insights.models import Finding


def sent_by_coaches(coach: User) -> QuerySet[Recommendation]:
    """What this coach's members were sent, by them or by an earlier coach."""
    return within_consent(of_coach(coach, Recommendation.objects.all())).select_related("member", "coach")


def in_force(coach: User) -> QuerySet[Recommendation]:
    """Sent or about to be, and neither turned down nor over."""
    return still_open(sent_by_coaches(coach))


def faded(coach: User) -> QuerySet[Recommendation]:
    """Advice whose evidence has gone, until the coach withdraws it or stands by it."""
    # Given a join, PostgreSQL may start from all the practice's findings.
    stands = Subquery(Finding.objects.filter(review=OuterRef("review")).values("standing"))
    return in_force(coach).alias(stands=stands).filter(stands=False, kept_at=None)


def on_the_same_habit(advice: Recommendation) -> QuerySet[Recommendation]:
    """The member's other advice with a target for it, in any state and whoever may read it."""
    same = Q(lever=advice.lever)
    for pair in YES_NO_OF.items():
        if advice.habit in pair and advice.direction < 0:  # "no alcohol" is also a number of drinks
            same |= Q(habit__in=pair)
    return advice.member.recommendations.filter(same, target__isnull=False).exclude(pk=advice.pk)


def clashing(advice: Recommendation, others: QuerySet[Recommendation]) -> list[int]:
    """The ids of those that set another target on one of its days."""
    days = others.exclude(target=advice.target).values_list("pk", "weekdays")
    return [pk for pk, weekdays in days if set(weekdays) & set(advice.weekdays)]
