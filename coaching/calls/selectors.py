from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Member
from accounts.reads import read
from accounts.selectors import of_their_coach
from coaching.calls.models import Call

LASTS = timedelta(hours=1)  # so that whoever is late still finds the link


def coming_calls() -> QuerySet[Call]:
    """A call is off once the member no longer shares with that coach."""
    return _calls_after(timezone.now() - LASTS)


def _calls_after(moment: datetime) -> QuerySet[Call]:
    return of_their_coach(Call.objects.filter(at__gt=moment)).select_related("member", "coach").order_by("at")


def next_call(member: Member) -> Call | None:
    return _next_call.first(member, timezone.now() - LASTS)


@read
def _next_call(member: Member, after: datetime) -> QuerySet[Call]:
    return _calls_after(after).filter(member=member)[:1]
