"""Put a notice in the outbox. Whether it may still go is decided when its time comes."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone

from accounts.access import member_of
from accounts.leases import enqueue_on_commit
from accounts.models import Member, User
from coaching.notices.models import Delivery, Notice
from coaching.notices.purposes import PURPOSES, Channel

if TYPE_CHECKING:
    from coaching.advice.models import Recommendation

SENDER = "coaching.notices.tasks.send_deliveries"
KEPT = timedelta(days=90)


@transaction.atomic
def notify(
    *,
    user: User,
    purpose: str,
    path: str,
    key: str,
    at: datetime | None = None,
    recommendation: "Recommendation | None" = None,
    about: Member | None = None,
    counts: Mapping[str, int] | None = None,
) -> Notice:
    """Tell `user` once for each purpose and `key`. A notice to a coach says which member it is `about`."""
    kind = PURPOSES[purpose]
    notice, new = Notice.objects.get_or_create(
        user=user,
        purpose=purpose,
        key=key,
        defaults={
            "member": about or (member_of(user) if kind.members else None),
            "recommendation": recommendation,
            "path": path,
            "counts": list((counts or {}).items()),
            "due_at": at or timezone.now(),
        },
    )
    if new:
        Delivery.objects.bulk_create(
            Delivery(notice=notice, channel=channel, subscription=browser, free_at=notice.due_at)
            for channel in kind.channels
            for browser in (user.push_subscriptions.all() if channel == Channel.PUSH else [None])
        )
        enqueue_on_commit(SENDER)
    return notice


def prune_notices() -> None:
    """Those that come day after day. Any other is kept, as it is what stops its key from ringing again."""
    dated = ["message", *(name for name, purpose in PURPOSES.items() if purpose.keeps)]
    Notice.objects.filter(purpose__in=dated, due_at__lt=timezone.now() - KEPT).delete()
