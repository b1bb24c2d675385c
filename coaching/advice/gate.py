"""The gate. Whatever shows a member anything mined, by any route, asks here."""

from typing import TYPE_CHECKING

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Member
from coaching.advice.models import ENDED, Recommendation

if TYPE_CHECKING:
    from coaching.trials.models import Experiment, FollowUp


def released_to(member: Member) -> QuerySet[Recommendation]:
    """A recommendation exists only once a coach has approved it."""
    return Recommendation.objects.filter(
        member=member, released_at__lte=timezone.now(), withdrawn_at=None
    ).select_related("coach", "member")


def open_advice(member: Member) -> QuerySet[Recommendation]:
    """What the member is working on: released, and neither turned down nor retired."""
    return released_to(member).exclude(response=Recommendation.Response.DECLINED).exclude(ENDED)


def shared_follow_ups(member: Member) -> QuerySet["FollowUp"]:
    """A result names its advice, so it goes when any of that is withdrawn."""
    shared = member.follow_ups.exclude(shared_at=None)
    return shared.exclude(parts__recommendation__withdrawn_at__isnull=False)


def shared_experiments(member: Member) -> QuerySet["Experiment"]:
    """Those whose result the member may read, and their plan may follow."""
    return member.experiments.exclude(shared_at=None)
