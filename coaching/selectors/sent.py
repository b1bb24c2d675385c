"""What a coach's members have been sent."""

from django.db.models import QuerySet

from accounts.models import User
from accounts.selectors import coached_by, of_coach, within_consent
from coaching.models import Recommendation
from coaching.models.trials import ENDED
from coaching.selectors.rankings import RANKED


def sent_by_coaches(coach: User) -> QuerySet[Recommendation]:
    """What this coach's members were sent, by them or by an earlier coach."""
    return within_consent(of_coach(coach, Recommendation.objects.all())).select_related("member", "coach")


def in_force(coach: User) -> QuerySet[Recommendation]:
    """Sent or about to be, and not withdrawn, turned down or retired."""
    out = sent_by_coaches(coach).filter(withdrawn_at=None).exclude(ENDED)
    return out.exclude(response=Recommendation.Response.DECLINED)


def faded(coach: User) -> QuerySet[Recommendation]:
    """Advice whose evidence has gone, until the coach withdraws it or stands by it."""
    return in_force(coach).filter(review__finding__standing=False, kept_at=None)


def latest_faded(coach: User, count: int) -> QuerySet[Recommendation]:
    """Only the members with the latest are asked, which spares a look at all that was ever sent."""
    having = coached_by(coach).filter(RANKED, ranking__faded_at__isnull=False).order_by("-ranking__faded_at")
    members = list(having.values_list("pk", flat=True)[:count])
    return faded(coach).filter(member__in=members).defer("chart", "basis")[:count]
