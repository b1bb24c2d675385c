"""Work through the outbox. Everything is checked at the moment of sending, however long a notice waited."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from accounts.leases import enqueue_on_commit
from accounts.sweeps import sweep
from coaching.notices.channels import NotSent, Rejected, email, push
from coaching.notices.models import Delivery, Notice
from coaching.notices.purposes import PURPOSES, Channel
from coaching.notices.quiet_hours import QuietHours
from coaching.notices.services.notify import SENDER

logger = logging.getLogger(__name__)

ATTEMPTS = 30  # a server may be down for a day
LONGEST_WAIT = 60  # minutes; the waits double from one
# Each channel has a turn, so a server that hangs blocks neither the other one nor the worker's other tasks.
TURN_SECONDS = 10
LOOK_AGAIN = timedelta(minutes=10)  # while it is quiet, since a roster or a journey can end that sooner
ONE_RUN = timedelta(hours=12)  # notices this close together need ring only once
State = Delivery.State


def send_deliveries() -> None:
    owed = Delivery.objects.filter(state=State.WAITING).select_related(
        "notice__user", "notice__member", "subscription"
    )
    for channel in (Channel.PUSH, Channel.EMAIL):
        claimed = Delivery.claim_each(owed.filter(channel=channel))
        sweep(claimed, lambda delivery: delivery.write(**_attempt(delivery)), seconds=TURN_SECONDS)


def retry(deliveries: QuerySet[Delivery]) -> int:
    """Give those of them that failed a fresh start, and say how many there were."""
    fresh = {"state": State.WAITING, "attempts": 0, "error": "", "free_at": timezone.now()}
    count = deliveries.filter(state=State.FAILED).update(**fresh)
    enqueue_on_commit(SENDER)
    return count


def _attempt(delivery: Delivery) -> dict[str, object]:
    """What to record."""
    try:
        return _send_if_due(delivery)
    except NotSent as error:
        reason, final = str(error), isinstance(error, Rejected)
    except Exception:  # one bad row must not hold up the rest
        logger.exception("Delivery %s met a fault.", delivery.pk)
        reason, final = "Cairn met a fault of its own. The log has more.", False
    logger.warning("Delivery %s was not sent. %s", delivery.pk, reason)
    if final or delivery.attempts >= ATTEMPTS:
        return {"state": State.FAILED, "error": reason}
    wait = timedelta(minutes=min(2 ** (delivery.attempts - 1), LONGEST_WAIT))
    return {"free_at": timezone.now() + wait, "error": reason}


def _send_if_due(delivery: Delivery) -> dict[str, object]:
    notice, now = delivery.notice, timezone.now()
    purpose, quiet = PURPOSES[notice.purpose], QuietHours.of(notice.user)
    waits = not purpose.urgent and (delivery.channel == Channel.PUSH or quiet.choices.email_waits)
    at = quiet.over_at(now) if waits else now
    too_late = purpose.keeps and now > notice.due_at + purpose.keeps
    if too_late or not quiet.choices.allows(notice.purpose, delivery.channel) or not _still_holds(notice):
        return {"state": State.DROPPED}
    if at > now:
        return {"free_at": min(at, now + LOOK_AGAIN), "attempts": delivery.attempts - 1}  # not an attempt
    if _is_covered(delivery):
        return {"state": State.COVERED, "error": ""}
    if not delivery.subscription:
        email.send(notice)
        return {"state": State.SENT if settings.EMAIL_IS_SENT else State.FILED, "error": ""}
    try:
        push.send(notice, delivery.subscription, _shown_until(notice, quiet, now) - now)
    except push.Gone:
        delivery.subscription.delete()  # and this delivery with it
    return {"state": State.SENT, "error": ""}


def _still_holds(notice: Notice) -> bool:
    user, member = notice.user, notice.member
    if not user.is_active:
        return False
    if member and (member.archived_at or user.pk not in (member.user_id, member.coach_id)):
        return False
    return PURPOSES[notice.purpose].still_holds(notice)


def _is_covered(delivery: Delivery) -> bool:
    """Whether one like it has just gone the same way, and still waits to be opened."""
    notice, unopened = delivery.notice, PURPOSES[delivery.notice.purpose].unopened
    if not (unopened and notice.member):
        return False
    run = unopened(notice.member).filter(due_at__range=(notice.due_at - ONE_RUN, notice.due_at + ONE_RUN))
    same_way = Delivery.objects.filter(channel=delivery.channel, subscription=delivery.subscription)
    return same_way.filter(notice__in=run, state=State.SENT).exists()


def _shown_until(notice: Notice, quiet: QuietHours, now: datetime) -> datetime:
    """A phone that comes back online must not ring in the night, or with a stale reminder."""
    purpose = PURPOSES[notice.purpose]
    limits = [notice.due_at + purpose.keeps if purpose.keeps else now + timedelta(days=1)]
    if not purpose.urgent and (begins := quiet.next_begins(now)):
        limits.append(begins)
    return min(limits)
