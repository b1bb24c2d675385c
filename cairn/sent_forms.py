"""A form that is sent again, by a double tap, a reload or a retry, is done once and gets the first answer.

Django masks the CSRF token afresh for each page that it draws, so the token names the page that a form came
from. The answer may hold a new secret or health data. It is encrypted with a key that is made from the
form itself, which is stored nowhere.
"""

import json
import time
import zlib
from base64 import b64decode, b64encode, urlsafe_b64encode
from collections.abc import Iterable
from datetime import datetime, timedelta

from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from accounts.models import Forgotten
from accounts.reads import read
from accounts.storage_faults import is_full, skipped_if_full
from cairn.middleware import View
from cairn.models import SentForm
from devices import bulk

PATIENCE = 25  # seconds that a repeat waits for the first to finish
PAGE_KEPT = timedelta(minutes=2)  # also an answer that signs someone in
ANSWER_KEPT, FORM_KEPT = timedelta(days=1), timedelta(days=30)
NEED_NO_ROOM = ("account_login", "mfa_authenticate", "account_logout")  # see `cairn.ops.full_disk`
REACHED = "reached_its_view"
ALREADY = "Cairn already has this form, so nothing was done twice. Open the page again to see how it stands."
UNFINISHED = "Cairn has this form, but has not finished with it. Open the page again to see if it was saved."


def done_once(view: View) -> View:
    """It stands outside the session and the CSRF check, both of which the first sending may have renewed."""

    def respond(request: HttpRequest) -> HttpResponse:
        if not _is_from_a_page(request):
            return view(request)
        fields = json.dumps([request.get_full_path(), sorted(request.POST.lists())])
        slot = _keyed("slot", request.POST["csrfmiddlewaretoken"] + request.path).hex()
        digest, cipher = _keyed("digest", fields).hex(), Fernet(urlsafe_b64encode(_keyed("key", fields)))
        gives_up = time.monotonic() + PATIENCE
        while True:
            of_page = {each.pk: each for each in _sent_from.fresh(slot)}
            if not (sent := of_page.get(digest)):
                try:
                    if _claim(digest, slot, earlier=of_page.values()):
                        break
                except Error as error:
                    if is_full(error) and request.path in map(reverse, NEED_NO_ROOM):
                        return view(request)
                    raise
            elif sent.answer is not None:
                return _replay(request, sent, cipher) or _say(ALREADY)
            elif time.monotonic() > gives_up:
                return _say(UNFINISHED)
            time.sleep(0.1)
        response = view(request)
        with skipped_if_full("the answer to a form"):
            if response.status_code >= 400 or response.streaming or REACHED not in request.META:
                bulk.delete(SentForm, "digest", [digest])  # it was not done, so it may be tried again
            else:
                answer = cipher.encrypt(_packed(request, response))
                bulk.update(SentForm, {"digest": digest}, {"answer": answer})
        return response

    return respond


class NoteViewReached(MiddlewareMixin):
    """It stands last. A form that is sent on to sign in first gets a good status, yet was not done."""

    def process_view(self, request: HttpRequest, *view: object) -> None:
        request.META[REACHED] = True


def prune_sent_forms() -> None:
    SentForm.objects.filter(at__lt=timezone.now() - FORM_KEPT).delete()
    SentForm.objects.filter(at__lt=timezone.now() - ANSWER_KEPT).exclude(answer=b"").update(answer=b"")


def _is_from_a_page(request: HttpRequest) -> bool:
    """The body of an upload or a phone's push must be left for its own view to read."""
    return (
        request.method == "POST"
        and request.content_type == "application/x-www-form-urlencoded"
        and "preview" not in request.GET  # which changes nothing
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and "csrfmiddlewaretoken" in request.POST
    )


def _keyed(purpose: str, text: str) -> bytes:
    return salted_hmac(f"sent form {purpose}", text, algorithm="sha256").digest()


@read
def _sent_from(slot: str) -> QuerySet[SentForm]:
    return SentForm.objects.filter(slot=slot)


def _claim(digest: str, slot: str, *, earlier: Iterable[SentForm]) -> bool:
    if not bulk.put(SentForm, {"digest": digest}, {"slot": slot, "at": timezone.now()}, replace=False):
        return False
    # Only the latest counts, so that on, off and on again from one page ends as on.
    bulk.delete(SentForm, "digest", [each.pk for each in earlier if each.answer is not None])
    return True


def _session_of(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


def _packed(request: HttpRequest, response: HttpResponse) -> bytes:
    renewed = response.cookies.get(settings.SESSION_COOKIE_NAME)
    answer = {
        "sessions": [_session_of(request), *([renewed.value] if renewed else [])],
        "drawn_at": timezone.now().isoformat(),
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        "body": b64encode(response.content).decode(),
    }
    return zlib.compress(json.dumps(answer).encode())


def _replay(request: HttpRequest, sent: SentForm, cipher: Fernet) -> HttpResponse | None:
    """Not for whoever presses Back after the sender has signed out."""
    if not sent.answer:
        return None
    answer = json.loads(zlib.decompress(cipher.decrypt(bytes(sent.answer))))
    sessions, drawn_at = answer["sessions"], datetime.fromisoformat(answer["drawn_at"])
    if _session_of(request) not in sessions:
        return None
    if (answer["body"] or len(sessions) > 1) and drawn_at + PAGE_KEPT < timezone.now():
        return None
    if answer["body"] and _sight_may_have_ended(sessions[-1], drawn_at):
        return None
    response = HttpResponse(b64decode(answer["body"]), status=answer["status"], headers=answer["headers"])
    for cookie in answer["cookies"]:
        response.cookies.load(cookie)
    return response


def _sight_may_have_ended(session: str, since: datetime) -> bool:
    """A kept page passes no check of who may see it, so any withdrawal ends it, as does its session's end."""
    signed_out = session and not Session.objects.filter(pk=session).exists()
    return bool(signed_out) or Forgotten.objects.filter(at__gt=since).exists()


def _say(words: str) -> HttpResponse:
    return HttpResponse(render_to_string("already_sent.html", {"words": words}), status=409)
