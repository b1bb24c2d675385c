"""A person's own name and address. An address changes only once its mailbox has been shown to be theirs."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.core import signing
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse

from accounts.forgotten import Revoked, address_id, note_new_address, revoked_id
from accounts.mail import UNKNOWN_DOMAIN, try_email
from accounts.models import Forgotten, Member, User
from accounts.refusal import Refused

LINK_VALID_FOR = timedelta(days=1)


@transaction.atomic
def rename(*, user: User, name: str) -> None:
    Member.objects.filter(user=user).update(name=name)
    User.objects.filter(pk=user.pk).update(name=name)


def ask_to_change_email(*, user: User, email: str) -> bool:
    """Returns whether a mail server took the link. Only the mailbox's owner learns if it has a login."""
    path = reverse("confirm_email", args=[signing.dumps(email, salt=_salt(user))])
    return try_email(to=email, template="accounts/new_email.txt", path=path, is_new=email != user.email)


def email_in(token: str, *, user: User) -> str | None:
    try:
        return str(signing.loads(token, salt=_salt(user), max_age=LINK_VALID_FOR))
    except signing.BadSignature:
        return None


def change_email(*, user: User, email: str) -> None:
    """Or prove the one that they have. An old address is told, in case this was someone else."""
    try:
        with transaction.atomic():
            changed = User.objects.filter(pk=user.pk).exclude(email=email).update(email=email)
            User.objects.filter(pk=user.pk).update(email_proved=True)
            EmailAddress.objects.filter(user=user).delete()  # allauth's copy would still sign them in
            if changed:
                note_new_address(user, email)
    except IntegrityError:
        raise Refused("That address already has a login.") from None
    if changed:
        path = reverse("account_login")
        try_email(to=user.email, template="accounts/email_changed.txt", path=path, person=user, email=email)


def forget_address(user: User) -> None:
    """A restore has brought back one that they gave up, whose mailbox may be someone else's by now."""
    User.objects.filter(pk=user.pk).update(email=f"login-{user.pk}@{UNKNOWN_DOMAIN}", email_proved=False)
    EmailAddress.objects.filter(user=user).delete()


def without_address() -> QuerySet[User]:
    return User.objects.filter(email__endswith=f"@{UNKNOWN_DOMAIN}")


def recall_address(email: str) -> None:
    """If it is the latest address of a login that a restore left without one, give it back."""
    email = email.strip().lower()
    if User.objects.filter(email=email).exists():
        return
    for user in without_address():
        changes = Forgotten.objects.filter(who=revoked_id(user, Revoked.EMAIL))
        last_change = changes.order_by("-at").values("at")[:1]
        if Forgotten.objects.filter(who=address_id(user, email), at__gte=last_change).exists():
            User.objects.filter(pk=user.pk).update(email=email, email_proved=True)
            return


def _salt(user: User) -> str:
    """A link works for one login, and ends when its address or its password changes."""
    return f"email:{user.pk}:{user.email}:{user.password}"
