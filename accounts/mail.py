import logging

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)

UNKNOWN_DOMAIN = "changed-since-the-backup.invalid"  # holds the place of an address that a restore lacks


def is_unknown_address(email: str) -> bool:
    return email.endswith(f"@{UNKNOWN_DOMAIN}")


def try_email(*, to: str, template: str, path: str, **context: object) -> bool:
    """Send a plain-text template whose first line is its subject. Returns whether a mail server took it."""
    if is_unknown_address(to):
        return False
    text = render_to_string(template, {"link": settings.PUBLIC_URL + path, **context})
    subject, _, body = text.strip().partition("\n")
    try:
        send_mail(subject, body.lstrip("\n") + "\n", None, [to])
    except (OSError, ValueError) as error:  # the latter for an address that cannot be encoded
        logger.warning("An email was not sent (%s).", type(error).__name__)
        return False
    return bool(settings.EMAIL_IS_SENT)
