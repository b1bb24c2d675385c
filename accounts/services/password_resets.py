"""A worker sends these, since a page that waited for the mail server would show who has a login."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.urls import reverse

from accounts.leases import enqueue_on_commit
from accounts.mail import is_unknown_address, try_email
from accounts.models import PasswordReset, User

ATTEMPTS = 10  # one each time that the lease runs out


def ask_for_reset(*, user: User) -> None:
    if is_unknown_address(user.email):
        return
    PasswordReset.objects.create(user=user)
    enqueue_on_commit("accounts.tasks.send_password_resets")


def send_password_resets() -> None:
    while reset := PasswordReset.claim(PasswordReset.objects.select_related("user")):
        user = reset.user
        link = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
        path = reverse("account_reset_password_from_key", kwargs=link)
        taken = try_email(to=user.email, template="accounts/password_reset.txt", path=path)
        if not taken and settings.EMAIL_IS_SENT and reset.attempts < ATTEMPTS:
            return  # the next would wait as long for the same server
        reset.delete()
