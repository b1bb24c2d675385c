"""Whether every part of Cairn is at work. Each leaves a sign of life in the cache, which is a table."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_safe

from cairn.ops.machines import SECRETS
from devices.models import Import

WORKERS = {"celery": "worker", "deliveries": "delivery_worker", "bedrooms": "bedroom_worker"}  # by queue
PARTS = ("beat", *WORKERS.values())
SILENT_SECONDS = 60


def note_alive(part: str) -> None:
    cache.set(f"alive:{part}", _secrets_mark(), SILENT_SECONDS)


@login_not_required
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    try:
        states = {"database": "ok", **_states()}
    except Error:
        states = {"database": "down", **dict.fromkeys(PARTS, "unknown")}
    return JsonResponse(states, status=200 if set(states.values()) == {"ok"} else 503)


def _states() -> dict[str, str]:
    meanings = {None: "silent", _secrets_mark(): "ok"}
    states = {part: meanings.get(cache.get(f"alive:{part}"), "other secrets") for part in PARTS}
    # A worker that is deep in a long upload starts no task, but keeps renewing its lease.
    renewed = timezone.now() + Import.LEASE - timedelta(seconds=SILENT_SECONDS)
    being_read = Import.objects.filter(state=Import.State.READING, free_at__gt=renewed).exclude(folder="")
    if states["worker"] == "silent" and being_read.exists():
        states["worker"] = "ok"
    if states["beat"] == "silent":  # nothing rings for the workers, so their silence says nothing
        states |= {part: "unknown" for part in WORKERS.values() if states[part] == "silent"}
    return states


def _secrets_mark() -> str:
    return salted_hmac("health", repr([getattr(settings, name) for name in SECRETS])).hexdigest()
