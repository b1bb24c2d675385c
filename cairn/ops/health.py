"""Whether every part of Cairn is at work, and the work that is owed is getting done."""

import shutil
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.cache import caches
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.utils.connection import ConnectionProxy
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_safe

from accounts.models import Hold
from cairn import nightly
from cairn.celery import OWN_QUEUES, SWEEP_SECONDS
from cairn.ops import shared_memory
from cairn.ops.clock import put_off_by_a_wrong_clock
from cairn.ops.machines import SECRETS
from cairn.ops.set_up import MARK, mark
from coaching.notices.models import Delivery
from devices.models import Import
from insights.services.mining import owed_mining

WORKERS = {"celery": "worker", "deliveries": "delivery_worker", "bedrooms": "bedroom_worker"}  # by queue
PARTS = ("beat", *WORKERS.values())
SILENT_SECONDS = 60
LONGEST_WAIT = timedelta(minutes=30)  # of work that is free to be taken
LEAST_FREE_BYTES = 20 * 10**6
FULL_SECONDS = 300  # after a write has failed

signs: Any = ConnectionProxy(caches, "signs")


def note_alive(part: str) -> None:
    if not settings.PULSE_DIR:
        signs.set(f"alive:{part}", (_secrets_mark(), time.time()), SILENT_SECONDS)
    elif shared_memory.put(part, time.time()):
        return
    elif _last_alive(part)[0] == _secrets_mark():
        (settings.PULSE_DIR / part).touch()
    else:
        (settings.PULSE_DIR / part).write_text(_secrets_mark())


def _last_alive(part: str) -> tuple[str, float]:
    """The mark of its secrets, and when."""
    if not settings.PULSE_DIR:
        last: tuple[str, float] = signs.get(f"alive:{part}", ("", 0))
        return last
    if at := shared_memory.held().get(part):
        return _secrets_mark(), at
    try:
        return (settings.PULSE_DIR / part).read_text(), (settings.PULSE_DIR / part).stat().st_mtime
    except FileNotFoundError:
        return "", 0


def note_outcome(task: str, *, failed: bool) -> None:
    if failed:
        signs.set(f"failed:{task}", True, None)
    elif signs.get(f"failed:{task}"):
        signs.delete(f"failed:{task}")


def note_full_disk() -> None:
    with suppress(Error, OSError):
        signs.set("full", True, FULL_SECONDS)


@login_not_required
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    now = states()
    return JsonResponse(now, status=200 if set(now.values()) == {"ok"} else 503, headers={MARK: mark()})


def states() -> dict[str, str]:
    disk = "full" if shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE_BYTES else "ok"
    try:
        parts = _signs_of_life()
        parts |= {part: trouble for part, trouble in _troubles().items() if parts[part] == "ok"}
        return {"database": "ok", "disk": "full" if signs.get("full") else disk, **parts}
    except Error:
        return {"database": "down", "disk": disk, **dict.fromkeys(PARTS, "unknown")}


def _signs_of_life() -> dict[str, str]:
    parts = {part: _sign_of_life(part) for part in PARTS}
    # A worker that is deep in a long upload starts no task, but keeps renewing its lease.
    runs_out = timezone.now() + Import.LEASE
    renewed = (runs_out - timedelta(seconds=SILENT_SECONDS), runs_out + timedelta(seconds=SILENT_SECONDS))
    being_read = Import.objects.filter(state=Import.State.READING, free_at__range=renewed).exclude(folder="")
    if parts["worker"] == "silent" and being_read.exists():
        parts["worker"] = "ok"
    if parts["beat"] == "silent":  # nothing rings for the workers, so their silence says nothing
        parts |= {part: "unknown" for part in WORKERS.values() if parts[part] == "silent"}
    return parts


def _sign_of_life(part: str) -> str:
    secrets, at = _last_alive(part)
    if not secrets or abs(time.time() - at) > SILENT_SECONDS:  # a sign from the future proves nothing
        return "silent"
    return "ok" if secrets == _secrets_mark() else "other secrets"


def _troubles() -> dict[str, str]:
    if Hold.objects.exists():
        return dict.fromkeys(WORKERS.values(), "held")
    found, long_ago = {}, timezone.now() - LONGEST_WAIT
    if (
        Import.objects.filter(state=Import.State.READING, free_at__lt=long_ago).exists()
        or any(rows.exists() for rows, _ in put_off_by_a_wrong_clock())
        or _mining_stands_still()
    ):
        found["worker"] = "behind"
    if Delivery.objects.filter(state=Delivery.State.WAITING, free_at__lt=long_ago).exists():
        found["delivery_worker"] = "behind"
    if nightly.failing():
        found["worker"] = "failing"
    for key in signs.get_many([f"failed:{task}" for task in SWEEP_SECONDS]):
        found[WORKERS[OWN_QUEUES.get(key.removeprefix("failed:"), "celery")]] = "failing"
    return found


def _mining_stands_still() -> bool:
    """No row says since when a member is owed mining, so this watches whether the head of the queue moves."""
    free = owed_mining().filter(free_at__lte=timezone.now())
    if not (head := free.order_by("free_at", "pk").values_list("pk", "free_at").first()):
        return False
    seen, since = signs.get("mining", (None, 0))
    if seen == head:
        return bool(time.time() - since > LONGEST_WAIT.total_seconds())
    with suppress(Error, OSError):
        signs.set("mining", (head, time.time()), None)
    return False


def _secrets_mark() -> str:
    return salted_hmac("health", repr([getattr(settings, name) for name in SECRETS])).hexdigest()
