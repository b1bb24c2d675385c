"""The weekly reviews that a coach may see. A member's are behind the gate."""

from datetime import date, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from accounts.kinds import NOTHING, OPT_IN, Kind
from accounts.models import Member, User
from accounts.reads import read, read_standing
from accounts.selectors import of_coach, within_consent
from coaching.advice.gate import released_weeks
from coaching.weeks.models import WeeklyReview
from devices.metrics import metric
from devices.selectors import ALL_DAYS, counted_days
from devices.selectors.finished import last_finished
from insights.selectors import acceptance


def weeks_for(coach: User) -> QuerySet[WeeklyReview]:
    """None of a member who shares no kind, since even a review's dates say when they had data."""
    theirs = of_coach(coach, WeeklyReview.objects.exclude(member__consent__kinds__in=(NOTHING, OPT_IN)))
    return within_consent(theirs).select_related("member__consent")


def waiting_weeks(coach: User) -> QuerySet[WeeklyReview]:
    """A draft's step is the catalogue's, so none waits until the lead has accepted that."""
    return _drafts(coach) if acceptance() else WeeklyReview.objects.none()


def waiting_week_ids(coach: User) -> list[int]:
    return _draft_ids(coach) if acceptance() else []


def _drafts(coach: User) -> QuerySet[WeeklyReview]:
    return weeks_for(coach).filter(coach=None).order_by("ending", "member__name", "pk")


@read
def _draft_ids(coach: User) -> QuerySet[WeeklyReview, int]:
    return _drafts(coach).values_list("pk", flat=True)


@read
def last_sent_week(coach: User, member: Member) -> QuerySet[WeeklyReview]:
    return weeks_for(coach).filter(member=member, released_at__isnull=False, withdrawn_at=None)[:1]


def unread_week(member: Member) -> WeeklyReview | None:
    latest = _latest_week.first(member)
    is_new = latest and latest.released_at and latest.released_at > timezone.now() - timedelta(7)
    return latest if latest and is_new and not latest.read_at else None


@read_standing
def _latest_week(member: Member) -> QuerySet[WeeklyReview]:
    return released_weeks(member)[:1]


def reviewed_kinds(member: Member) -> Kind:
    """A review never tells of the cycle, whether or not it is shared."""
    return member.analysed_kinds & ~OPT_IN


def recorded_day(member: Member, *, latest: bool) -> date | None:
    """Their first or latest with such data, since even a review's dates must tell nothing of any other."""
    kinds, order = reviewed_kinds(member), "-date" if latest else "date"
    for most in (1, ALL_DAYS):  # the first is nearly always the one
        for day, values in _days_in_order(member, last_finished(member), (order,), (most,)):
            if any(metric(name).needs in kinds for name in values):
                return day
    return None


@read
def _days_in_order(
    member: Member, until: date, order: tuple[str], most: tuple[int]
) -> QuerySet[Any, tuple[date, Any]]:
    days = counted_days(member).filter(date__lte=until).order_by(*order)
    return days.values_list("date", "values")[: most[0]]
