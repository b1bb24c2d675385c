"""The server's side of outbox.js, which keeps a phone's entries until they can be sent."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from accounts.access import as_member
from accounts.models import Member
from accounts.refusal import Refused
from coaching.diary.services.check_ins import Doubted

RoutedView = Callable[..., HttpResponse]
OWNER_HEADER = "Cairn-Owner"


def owner_mark(member: Member) -> str:
    """Says whose queued entries are whose on a shared phone, without naming anyone."""
    return salted_hmac("outbox", str(member.pk), algorithm="sha256").hexdigest()[:20]


def is_queued(request: HttpRequest) -> bool:
    return OWNER_HEADER in request.headers


def from_outbox(view: RoutedView) -> RoutedView:
    """Answer outbox.js: 204 once it is stored, 422 and why not, 428 and a question, 403 if it must wait."""

    @wraps(view)
    def respond(request: HttpRequest, **route: Any) -> HttpResponse:
        if not (owner := request.headers.get(OWNER_HEADER)):
            return view(request, **route)
        if owner != owner_mark(as_member(request)):
            return HttpResponse(status=403)
        try:
            view(request, **route)
        except Refused as reason:
            status = 428 if isinstance(reason, Doubted) else 422
            return HttpResponse(str(reason), status=status, content_type="text/plain; charset=utf-8")
        return HttpResponse(status=204)

    return respond
