"""How, and on which browsers, someone is told."""

from django.db import transaction
from django.utils import timezone

from accounts.leases import enqueue_on_commit
from accounts.models import User
from accounts.refusal import Refused
from coaching.notices.channels import push
from coaching.notices.models import Delivery, NoticeChoices, PushSubscription
from coaching.notices.services.notify import SENDER

BROWSERS = 10  # for one person; a new one replaces the oldest


@transaction.atomic
def save_choices(*, choices: NoticeChoices) -> None:
    """What the old quiet hours held is judged again at once. One that is being sent has had an attempt."""
    choices.save()
    now = timezone.now()
    held = Delivery.objects.filter(state=Delivery.State.WAITING, attempts=0)
    held.filter(notice__user=choices.user, notice__due_at__lte=now).update(free_at=now)
    enqueue_on_commit(SENDER)


@transaction.atomic
def stop_emails(*, user: User, purposes: list[str]) -> None:
    choices = NoticeChoices.of(user)
    choices.email_off = sorted({*choices.email_off, *purposes})
    choices.save()


@transaction.atomic
def subscribe(*, user: User, endpoint: str, p256dh: str, auth: str) -> PushSubscription:
    if not push.is_push_service(endpoint):
        raise Refused("Cairn does not know this browser's push service. Try Chrome, Edge, Firefox or Safari.")
    if not push.are_keys(p256dh, auth):
        raise Refused("The browser gave keys that Cairn cannot use.")
    # On a shared browser, what was owed to the last person must not reach the next.
    PushSubscription.objects.filter(endpoint=endpoint).exclude(user=user).delete()
    keys = {"p256dh": p256dh, "auth": auth}
    browser, _ = user.push_subscriptions.update_or_create(endpoint=endpoint, defaults=keys)
    newest = list(user.push_subscriptions.order_by("-pk").values_list("pk", flat=True)[:BROWSERS])
    user.push_subscriptions.exclude(pk__in=newest).delete()
    return browser
