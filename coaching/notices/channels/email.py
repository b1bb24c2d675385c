from smtplib import SMTPAuthenticationError, SMTPException, SMTPRecipientsRefused
from ssl import SSLCertVerificationError
from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.crypto import salted_hmac

from accounts.mail import is_unknown_address
from accounts.models import User
from coaching.notices.channels import NotSent, Rejected
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES

SALT = "unsubscribe"


def unsubscribe_token(user: User, purpose: str) -> str:
    """It never expires, as an old email must still work, and all it can do is to stop emails."""
    return signing.Signer(salt=SALT).sign(f"{user.pk}.{purpose}")


def read_token(token: str) -> tuple[User, str] | None:
    try:
        pk, _, purpose = signing.Signer(salt=SALT).unsign(token).partition(".")
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=pk).first()
    return (user, purpose) if user and purpose in PURPOSES else None


def send(notice: Notice) -> None:
    if is_unknown_address(notice.user.email):
        raise NotSent("Their address changed after the backup. Cairn has it again once they sign in.")
    try:
        _compose(notice).send()
    except SMTPRecipientsRefused as error:
        code = min(code for code, _ in error.recipients.values())
        raise (Rejected if code >= 500 else NotSent)(
            f"The mail server refused the address ({code})."
        ) from None
    except SMTPAuthenticationError:
        raise NotSent("The mail server refused Cairn's user name or password.") from None
    except SMTPException:
        raise NotSent("The mail server did not accept the email.") from None
    except SSLCertVerificationError:
        raise NotSent("The mail server's certificate is not trusted, or is for another name.") from None
    except OSError:
        raise NotSent("The mail server could not be reached.") from None


def _compose(notice: Notice) -> EmailMessage:
    purpose, site = PURPOSES[notice.purpose], settings.PUBLIC_URL
    # The same on every attempt, so that a mailbox can tell a repeat.
    identity = salted_hmac("message-id", f"{notice.pk} {notice.due_at.timestamp()}").hexdigest()
    headers = {"Message-ID": f"<{identity}@{urlsplit(site).hostname}>", "Auto-Submitted": "auto-generated"}
    context = {"notice": notice, "purpose": purpose, "site": site}
    if not purpose.urgent:
        link = site + reverse("unsubscribe", args=[unsubscribe_token(notice.user, notice.purpose)])
        context["unsubscribe"] = link
        headers |= {"List-Unsubscribe": f"<{link}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    body = render_to_string("coaching/notices/notice.txt", context)
    return EmailMessage(purpose.subject, body, to=[notice.user.email], headers=headers)
