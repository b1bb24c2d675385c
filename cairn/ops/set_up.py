"""What a practice must have set up, whether each part works, and telling the lead when one does not."""

import logging
import smtplib
import socket
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

import requests
from django.conf import settings
from django.core.cache import cache
from django.core.mail import get_connection
from django.urls import reverse
from django.utils import timezone

from accounts.forgotten import practice_id
from accounts.mail import try_email
from accounts.refusal import Refused
from accounts.selectors import leads
from accounts.storage_faults import is_full, with_causes
from cairn.ops.backup.automatic import back_up_and_prove

logger = logging.getLogger(__name__)

REMIND_AFTER = timedelta(hours=23)
MARK = "Cairn-Practice"  # a header of /health/, by which Cairn knows itself at its address


@dataclass(frozen=True)
class Part:
    name: str
    title: str
    missing: str  # what follows from its not being set up, and what to do
    is_set_up: Callable[[], object]
    works: Callable[[], str]  # says what it found, or raises Refused

    @property
    def last(self) -> dict[str, object] | None:
        """The latest test: `ok`, `text` and `at`."""
        return cache.get(f"set-up:{self.name}") if self.is_set_up() else None

    def test(self, how: Callable[[], str] | None = None) -> bool:
        try:
            ok, text = True, (how or self.works)()
        except Refused as refusal:
            ok, text = False, str(refusal)
        except Exception as error:  # each storage has errors of its own
            logger.exception("The test of the %s failed.", self.name)
            ok, text = False, _in_words(error)
        self.note(ok=ok, text=text)
        return ok

    def note(self, *, ok: bool, text: str) -> None:
        cache.set(f"set-up:{self.name}", {"ok": ok, "text": text, "at": timezone.now()}, None)


def mark() -> str:
    return practice_id()[-6:]


def _address_works() -> str:
    address = settings.PUBLIC_URL
    try:
        answer = requests.get(address + reverse("health"), timeout=10, allow_redirects=False)
    except requests.exceptions.SSLError:
        raise Refused(f"{address} has no valid certificate. Check the proxy.") from None
    except requests.RequestException:
        raise Refused(f"The server cannot reach {address}. Check the DNS name and the proxy.") from None
    if answer.headers.get(MARK) != mark():
        raise Refused(f"Something other than this Cairn answers at {address}. Check the proxy.")
    return f"Cairn answers at {address}."


def _email_works() -> str:
    try:
        with get_connection():
            return "The mail server lets Cairn in."
    except smtplib.SMTPAuthenticationError:
        raise Refused("The mail server refused the user or password in EMAIL_URL.") from None
    except OSError:
        raise Refused("Cairn cannot reach the mail server in EMAIL_URL.") from None


def send_test_email(to: str) -> str:
    _email_works()
    if not try_email(to=to, template="cairn/test_email.txt", path=reverse("practice")):
        raise Refused("The mail server did not take the email. Check CAIRN_FROM_EMAIL.")
    return f"The mail server took an email for {to}. See that it arrives."


def _backups_work() -> str:
    return f"{back_up_and_prove()} was stored, read back and restored on trial."


def _in_words(error: Exception) -> str:
    if is_full(error):
        return "A disk is full."
    if isinstance(error, FileNotFoundError | PermissionError):
        return "The folder is missing, or Cairn may not write to it."
    if any(isinstance(each, ConnectionError | TimeoutError | socket.gaierror) for each in with_causes(error)):
        return "Cairn cannot reach it over the network."
    return "It met a fault. The server's log has the cause."


ADDRESS = Part(
    "address",
    "Address",
    "Only this machine can open Cairn. Whoever runs the server sets CAIRN_PUBLIC_URL.",
    lambda: settings.PUBLIC_URL.startswith("https:"),
    _address_works,
)
EMAIL = Part(
    "email",
    "Email",
    "No invitation, reminder or warning is emailed. Whoever runs the server sets EMAIL_URL.",
    lambda: settings.EMAIL_IS_SENT,
    _email_works,
)
BACKUPS = Part(
    "backups",
    "Backups",
    "If the server is lost, so is everything in Cairn. Ask whoever runs it to use set_up_backups.",
    lambda: settings.BACKUP_STORAGE,
    _backups_work,
)
PARTS = {part.name: part for part in (ADDRESS, EMAIL, BACKUPS)}


def tell_leads_of_failures() -> None:
    """Once a day for each. If email itself is out, they are told when it is back."""
    now = timezone.now()
    for part in PARTS.values():
        if (last := part.last) and not last["ok"]:
            told: datetime | None = cache.get(f"set-up:{part.name}:told")
            if told and abs(now - told) < REMIND_AFTER:
                continue
            about = {"path": reverse("practice"), "template": "cairn/failure_email.txt"}
            sent = [try_email(to=lead.email, **about, part=part, last=last) for lead in leads()]
            if any(sent) or not settings.EMAIL_IS_SENT:
                cache.set(f"set-up:{part.name}:told", now, None)
