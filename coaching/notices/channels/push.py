"""Web Push: encrypted for one browser (RFC 8291), and signed with the practice's key (VAPID, RFC 8292)."""

import hashlib
import json
import re
from datetime import timedelta
from email.utils import parseaddr
from fnmatch import fnmatchcase

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from coaching.notices.channels import NotSent, Rejected
from coaching.notices.models import Notice, PushSubscription
from coaching.notices.purposes import PURPOSES

TIMEOUT = 10  # seconds to connect, and again to answer
# Narrower than a URL, so that no two parsers can disagree about the host.
ADDRESS = re.compile(r"(?P<origin>https?://[a-z0-9.-]+(:[0-9]+)?)/[\w.~%:/?=&+!$,;*-]+", re.ASCII)


class Gone(Exception):
    """The browser has withdrawn its subscription."""


def is_push_service(endpoint: str) -> bool:
    """Cairn posts to an address that a browser supplied, so it has to be one of the known services."""
    address = ADDRESS.fullmatch(endpoint)
    return bool(address and any(fnmatchcase(address["origin"], known) for known in settings.PUSH_SERVICES))


def are_keys(p256dh: str, auth: str) -> bool:
    try:
        point = urlsafe_base64_decode(p256dh)
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        return len(point) == 65 and len(urlsafe_base64_decode(auth)) == 16
    except ValueError:
        return False


def public_key() -> str:
    """What a browser subscribes with."""
    point = _private_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)


def send(notice: Notice, browser: PushSubscription, keep: timedelta) -> None:
    """The service holds it for as long as `keep` if the device is off."""
    import requests
    from py_vapid import Vapid
    from pywebpush import WebPushException, webpush

    if not is_push_service(browser.endpoint):
        raise Rejected("The browser's push service is no longer on the list.")
    purpose = PURPOSES[notice.purpose]
    shown = {"title": purpose.subject, "body": purpose.text, "path": notice.path, "tag": str(notice.pk)}
    try:
        with requests.Session() as session:
            session.max_redirects = 0
            webpush(
                {"endpoint": browser.endpoint, "keys": {"p256dh": browser.p256dh, "auth": browser.auth}},
                json.dumps(shown).ljust(512),  # one length, or the service could tell the purposes apart
                vapid_private_key=Vapid(_private_key()),
                vapid_claims={"sub": f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}"},
                ttl=int(keep.total_seconds()),
                headers={"Urgency": "high" if purpose.urgent else "normal"},  # high wakes a dozing phone
                timeout=TIMEOUT,
                requests_session=session,
            )
    except WebPushException as error:
        status = error.response.status_code
        if status in (404, 410):
            raise Gone from None
        busy = status in (406, 429) or status >= 500  # Edge's service says 406 when it throttles
        raise (NotSent if busy else Rejected)(f"The push service answered {status}.") from None
    except requests.TooManyRedirects:
        raise Rejected("The push service pointed to another address.") from None
    except requests.RequestException:
        raise NotSent("The push service could not be reached.") from None


def _private_key() -> ec.EllipticCurvePrivateKey:
    digest = hashlib.sha256(settings.PUSH_SECRET.encode()).digest()
    return ec.derive_private_key(int.from_bytes(digest[:31]), ec.SECP256R1())  # 248 bits: below the order
