"""How, and on which browsers, someone is told."""

from django.db import transaction

from accounts.models import User
from accounts.refusal import Refused
from coaching.notices.channels import push
from coaching.notices.models import NoticeChoices, PushSubscription

BROWSERS = 10  # for one person; a new one replaces the oldest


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
