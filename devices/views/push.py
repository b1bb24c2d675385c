"""Where phones post. No session opens it, so it needs no CSRF token."""

from typing import IO, cast

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from devices.connections.push import APPS, note_refusal, receive_push, seconds_to_wait
from devices.connections.tokens import token_in
from devices.models.connections import Token
from devices.reading.archive import MB
from devices.reading.report import Unreadable

MOST_BYTES = 64 * MB  # the largest push on record is 43 MB


@login_not_required
@csrf_exempt
@require_POST
def push(request: HttpRequest, source: str) -> JsonResponse:
    if not (token := token_in(request.headers.get("Authorization", ""))):
        why = (
            "The token is missing, unknown, expired or revoked. "
            "Send it as the header `Authorization: Bearer <token>`."
        )
        return JsonResponse({"detail": why}, status=401, headers={"WWW-Authenticate": "Bearer"})
    if token.scope != Token.Scope.PUSH:
        return JsonResponse({"detail": "Only a push token can push."}, status=403)
    if token.member.archived_at:
        return JsonResponse(
            {"detail": "The practice has archived this membership, and takes no new data."}, status=403
        )
    if not (app := APPS.get(source.replace("-", "_"))):
        known = " and ".join(name.replace("_", "-") for name in APPS)
        return JsonResponse(
            {"detail": f"There is no such source. Cairn takes pushes from {known}."}, status=404
        )

    if token.source != app.source:
        Token.objects.filter(pk=token.pk).update(source=app.source)

    def refuse(why: str, status: int) -> JsonResponse:
        note_refusal(member=token.member, app=app, why=why)
        return JsonResponse({"detail": why}, status=status)

    length = request.headers.get("Content-Length", "")
    if not length.isdecimal():
        return refuse("The push has no body, or no Content-Length.", 411)
    if int(length) > MOST_BYTES:
        return refuse(f"The push is over the limit of {MOST_BYTES // MB} MB. Send fewer days at a time.", 413)
    if request.headers.get("Content-Encoding", "identity") != "identity":
        return refuse("The push is compressed. Send plain JSON.", 415)
    if wait := seconds_to_wait(token.member, int(length)):
        refusal = refuse("Too much has been sent this hour. Set the app to sync less often.", 429)
        refusal["Retry-After"] = wait
        return refusal
    try:
        body = cast(IO[bytes], request)
        receipt = receive_push(member=token.member, app=app, body=body, headers=request.headers)
    except Unreadable as fault:
        return refuse(str(fault), 400)
    except MemoryError:
        return refuse("The server ran out of memory. Send this again later, or fewer days at a time.", 503)
    return JsonResponse(receipt._asdict())
