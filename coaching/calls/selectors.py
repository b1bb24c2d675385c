from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Member
from accounts.selectors import of_their_coach
from coaching.calls.models import Call

LASTS = timedelta(hours=1)  # so that whoever is late still finds the link


def coming_calls() -> QuerySet[Call]:
    """A call is off once the member no longer shares with that coach."""
    coming = Call.objects.filter(at__gt=timezone.now() - LASTS)
    return of_their_coach(coming).select_related("member", "coach").order_by("at")


def next_call(member: Member) -> Call | None:
    return coming_calls().filter(member=member).first()
