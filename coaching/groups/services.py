"""Advice or a message for a group. Each copy goes the way of one written for that member alone."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import lock_member
from accounts.sweeps import sweep
from coaching.advice.selectors.library import target_of
from coaching.advice.services.sending import Sending, require_coach, write_own
from coaching.groups.models import Copy, GroupPost
from coaching.groups.selectors import objection
from coaching.messages.selectors.conversations import Side
from coaching.messages.services import send_message
from coaching.notices.quiet_hours import next_good_hour
from insights.catalogue.guidelines import GUIDELINES

MOST_MEMBERS = 500
FURTHEST = timedelta(days=366)
MORNING = time(9)
WHILE_THEY_WAIT = 5  # seconds; the worker sends the rest


def post_to_group(*, post: GroupPost, members: Sequence[Member]) -> None:
    """`post` is not saved yet."""
    today = timezone.localdate()
    if not 0 < len(members) <= MOST_MEMBERS:
        raise Refused(f"Choose from 1 to {MOST_MEMBERS} members.")
    if post.send_on and not today <= post.send_on <= today + FURTHEST:
        raise Refused("Choose a date from today to a year ahead, or leave it empty to send now.")
    with transaction.atomic():
        post.save()
        Copy.objects.bulk_create(
            Copy(post=post, member=member, due_at=_due_at(member, post.send_on)) for member in members
        )
    due = post.copies.filter(due_at__lte=timezone.now())
    sweep(due.select_related("post__coach"), _deliver, seconds=WHILE_THEY_WAIT)


def cancel_post(*, post: GroupPost) -> int:
    """How many copies had not gone yet."""
    return Copy.objects.filter(post=post, state=Copy.State.WAITING).update(state=Copy.State.CANCELLED)


def deliver_copies() -> None:
    due = Copy.objects.filter(state=Copy.State.WAITING, due_at__lte=timezone.now())
    sweep(due.select_related("post__coach").order_by("due_at"), _deliver, seconds=30)


def _due_at(member: Member, day: date | None) -> datetime:
    if not day:
        return timezone.now()
    return next_good_hour(member, max(timezone.now(), datetime.combine(day, MORNING, member.zone)))


@transaction.atomic
def _deliver(copy: Copy) -> None:
    member, this = lock_member(copy.member_id), Copy.objects.filter(pk=copy.pk)
    if not this.filter(state=Copy.State.WAITING).update(state=Copy.State.SENT):
        return
    try:
        _send(copy.post, member)
    except Refused as refusal:
        this.update(state=Copy.State.HELD, reason=str(refusal))


def _send(post: GroupPost, member: Member) -> None:
    require_coach(member, post.coach)
    if reason := objection(post, member):
        raise Refused(reason)
    if post.is_message:
        # It answers nothing that they have written, so that stays waiting.
        send_message(side=Side(member, post.coach), text=post.text, seen=0)
        return
    write_own(
        member=member,
        coach=post.coach,
        title=post.title,
        text=post.text,
        action=post.action,
        topic=post.topic,
        guideline=GUIDELINES.get(post.guideline),
        target=None if post.guideline else target_of(post),
        sending=Sending(weekdays=tuple(post.weekdays)),
    )
