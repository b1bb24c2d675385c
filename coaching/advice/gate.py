"""The gate. Whatever shows a member anything mined, by any route, asks here."""

from typing import TYPE_CHECKING

from django.apps import apps
from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import now, read_standing, remembered
from coaching.advice.models import Recommendation
from coaching.advice.selectors.state import still_open

if TYPE_CHECKING:
    from coaching.questions.models import Look
    from coaching.trials.models import Experiment, FollowUp
    from coaching.weeks.models import WeeklyReview


def released_to(member: Member) -> QuerySet[Recommendation]:
    """A recommendation exists only once a coach has approved it."""
    return Recommendation.objects.filter(
        member=member, released_at__lte=now(), withdrawn_at=None
    ).select_related("coach", "member")


def open_advice(member: Member) -> QuerySet[Recommendation]:
    """What the member is working on: released, and neither turned down nor over."""
    return still_open(released_to(member))


def unread_advice(member: Member) -> QuerySet[Recommendation]:
    return open_advice(member).filter(receipt=None)


@read_standing
def _open_advice(member: Member) -> QuerySet[Recommendation]:
    return open_advice(member).select_related(None).select_related("coach")


@remembered
def open_advice_list(member: Member) -> list[Recommendation]:
    return _open_advice(member)


def shared_follow_ups(member: Member) -> QuerySet["FollowUp"]:
    """A result stays shared whatever becomes of its advice, and its page says what did."""
    return member.follow_ups.exclude(shared_at=None)


def shared_experiments(member: Member) -> QuerySet["Experiment"]:
    """Those whose result the member may read, and their plan may follow."""
    return member.experiments.exclude(shared_at=None)


def shared_looks(member: Member) -> QuerySet["Look"]:
    """A look at their question exists only once a coach has sent it."""
    return apps.get_model("coaching.Look").objects.filter(question__member=member)


def released_weeks(member: Member) -> QuerySet["WeeklyReview"]:
    """Those that a coach has sent, latest first."""
    sent = member.weekly_reviews.filter(released_at__lte=now(), withdrawn_at=None)
    return sent.select_related("coach")
