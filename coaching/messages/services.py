from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member, User
from accounts.reads import read
from accounts.refusal import Refused
from accounts.selectors import coach_of
from accounts.services.members import lock_member
from accounts.storage_faults import skipped_if_full
from coaching.advice.models import Recommendation
from coaching.messages.models import Message
from coaching.messages.selectors.conversations import Side
from coaching.notices.services.notify import notify
from coaching.worries.services import alert_coach
from coaching.worries.words import worry_in

DOUBLE_TAP = timedelta(seconds=10)
MOST_AN_HOUR = 60  # from one end of one conversation


@transaction.atomic
def send_message(
    *, side: Side, text: str, under: Recommendation | None = None, seen: int | None = None
) -> Message:
    """`seen` is the last message that the writer had on the page: a reply does not answer a later one."""
    member = lock_member(side.member.pk)
    coach = coach_of(member)
    if not coach or not (user := member.user) or side.coach not in (None, coach):
        raise Refused("This was not sent. Messages need a coach with whom the member has agreed to share.")
    if under and not side.recommendations().filter(pk=under.pk).exists():
        raise Refused("This was not sent, because the recommendation is no longer there.")
    now, alone = timezone.now(), user == coach
    said = {"member": member, "coach": coach, "from_member": side.is_member}
    lately = _sent_since(member, coach, (side.is_member,), now - timedelta(hours=1))
    for each in lately:
        if (each.text, each.recommendation_id) == (
            text,
            under and under.pk,
        ) and each.sent_at > now - DOUBLE_TAP:
            return each
    if len(lately) >= MOST_AN_HOUR:
        raise Refused(f"This was not sent: {MOST_AN_HOUR} messages in an hour is the most. Try again later.")
    if side.coach and seen != 0:
        settle(side=side, under=under, seen=seen)
    message = Message.objects.create(
        **said,
        recommendation=under,
        text=text,
        awaits_reply=side.is_member and not alone,
        read_at=now if alone else None,
    )
    reader = Side(member, coach if side.is_member else None)
    path = conversation_path(reader)
    if not _alert_of(message, path) and (first := reader.unread().first()):
        notify(
            user=reader.coach or user,
            purpose="message",
            path=path,
            key=f"{first.pk} {now.date()}",  # a run of unread messages rings once a day
            about=member,
        )
    return message


def _alert_of(message: Message, path: str) -> bool:
    """A run of worrying messages rings once a day, and again once the coach has dealt with it."""
    if not message.awaits_reply or not (worry := worry_in(message.text)):
        return False
    waiting = Message.objects.filter(member=message.member, coach=message.coach, awaits_reply=True)
    first = min(pk for pk, text in waiting.values_list("pk", "text") if worry_in(text) == worry)
    key = f"{first} {message.sent_at.date()}"
    return alert_coach(member=message.member, text=message.text, path=path, key=key)


@read
def _sent_since(member: Member, coach: User, by_member: tuple[bool], since: datetime) -> QuerySet[Message]:
    return Message.objects.filter(member=member, coach=coach, from_member=by_member[0], sent_at__gt=since)


def settle(*, side: Side, under: Recommendation | None = None, seen: int | None = None) -> None:
    """The coach has dealt with what the member wrote, up to the message `seen`."""
    read_messages(side=side, under=under, seen=seen)
    _up_to(side.messages(under), seen).filter(awaits_reply=True).update(awaits_reply=False)


def read_messages(*, side: Side, under: Recommendation | None = None, seen: int | None = None) -> None:
    unread = _up_to(side.unread(under), seen)
    if unread.exists():  # so that a page does not queue for SQLite's one writer on every visit
        with skipped_if_full("that a message was read"):
            unread.update(read_at=timezone.now())


def conversation_path(side: Side) -> str:
    return reverse("conversation") if side.is_member else reverse("member_messages", args=[side.member.pk])


def _up_to(messages: QuerySet[Message], seen: int | None) -> QuerySet[Message]:
    return messages if seen is None else messages.filter(pk__lte=seen)
