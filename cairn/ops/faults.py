"""What a person or a script is told when a request fails."""

import sys

from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from accounts.storage_faults import is_busy, is_full
from cairn.ops.health import note_full_disk

FULL = (
    "The server's disk is full, so Cairn cannot save anything just now. What was saved before is safe. "
    "Please tell your practice, and try again later."
)
BUSY = "Cairn is busy, and could not save this. Please try again in a minute."


class Sessions(SessionMiddleware):
    """Django takes any failure to save a session for a sign-out, and answers "Bad request"."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        try:
            return super().process_response(request, response)
        except SessionInterrupted as error:
            if not (is_full(error) or is_busy(error)):
                raise
            return response if request.method in ("GET", "HEAD") else server_error(request)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if is_full(error):
        note_full_disk()
        reason, status = FULL, 507
    elif is_busy(error):
        reason, status = BUSY, 503
    else:
        return defaults.server_error(request)
    headers = {"Retry-After": "60"}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=status, headers=headers)
    # Without the request, since the menus would ask the database again.
    return HttpResponse(render_to_string("refused.html", {"reason": reason}), status=status, headers=headers)
