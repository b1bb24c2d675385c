"""What a coach's members have been sent."""

from django.db.models import QuerySet

from accounts.models import User
from accounts.selectors import of_coach, within_consent
from coaching.advice.models import Recommendation
from coaching.advice.selectors.state import still_open


def sent_by_coaches(coach: User) -> QuerySet[Recommendation]:
    """What this coach's members were sent, by them or by an earlier coach."""
    return within_consent(of_coach(coach, Recommendation.objects.all())).select_related("member", "coach")


def in_force(coach: User) -> QuerySet[Recommendation]:
    """Sent or about to be, and neither turned down nor over."""
    return still_open(sent_by_coaches(coach))


def faded(coach: User) -> QuerySet[Recommendation]:
    """Advice whose evidence has gone, until the coach withdraws it or stands by it."""
    return in_force(coach).filter(review__finding__standing=False, kept_at=None)


def clashes(advice: Recommendation) -> bool:
    """Whether the member would read two targets for one habit on one day."""
    others = in_force(advice.coach).filter(member=advice.member, lever=advice.lever)
    days = others.exclude(target=advice.target).values_list("weekdays", flat=True)
    return advice.target is not None and any(set(each) & set(advice.weekdays) for each in days)
