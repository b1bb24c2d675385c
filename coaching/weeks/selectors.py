"""The weekly reviews that a coach may see. A member's are behind the gate."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Member, User
from accounts.selectors import of_coach, within_consent
from coaching.advice.gate import released_weeks
from coaching.weeks.models import WeeklyReview
from insights.selectors import acceptance


def weeks_for(coach: User) -> QuerySet[WeeklyReview]:
    return within_consent(of_coach(coach, WeeklyReview.objects.all())).select_related("member__consent")


def waiting_weeks(coach: User) -> QuerySet[WeeklyReview]:
    """A draft's step is the catalogue's, so none waits until the lead has accepted that."""
    drafts = weeks_for(coach).filter(coach=None).order_by("ending", "member__name", "pk")
    return drafts if acceptance() else drafts.none()


def unread_week(member: Member) -> WeeklyReview | None:
    latest = released_weeks(member).filter(released_at__gt=timezone.now() - timedelta(7)).first()
    return latest if latest and not latest.read_at else None
