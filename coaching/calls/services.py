from datetime import datetime, timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member, User
from accounts.refusal import Refused
from coaching.advice.services.sending import lock_and_require_coach
from coaching.calls.models import Call
from coaching.calls.selectors import next_call
from coaching.notices.services.notify import notify

REMINDER = timedelta(hours=1)
FURTHEST = timedelta(days=366)


@transaction.atomic
def set_call(*, member: Member, coach: User, at: datetime, link: str) -> None:
    lock_and_require_coach(member, coach)
    before, now = next_call(member), timezone.now()
    moved = not before or before.at != at
    if moved and not now < at <= now + FURTHEST:
        raise Refused("Choose a time that is still to come, within a year.")
    Call.objects.update_or_create(member=member, defaults={"coach": coach, "at": at, "link": link})
    if moved:
        _tell(member, "call", key=now.isoformat())
        if at - REMINDER > now:
            _tell(member, "call_soon", key=str(int(at.timestamp())), at=at - REMINDER)


@transaction.atomic
def cancel_call(*, member: Member, coach: User) -> None:
    lock_and_require_coach(member, coach)
    if call := next_call(member):
        if call.at > timezone.now():
            _tell(member, "call", key=timezone.now().isoformat())
        call.delete()


def _tell(member: Member, purpose: str, key: str, at: datetime | None = None) -> None:
    if member.user:
        notify(user=member.user, purpose=purpose, path=reverse("conversation"), key=key, at=at)
