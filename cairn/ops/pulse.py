"""Beat and the workers give a sign of life as they do their real work, so one that hangs falls silent too."""

import logging
import time
from contextlib import suppress
from typing import Any

from celery import Task, beat, states
from celery.signals import task_failure, task_postrun, task_prerun
from django.conf import settings
from django.db import Error, close_old_connections, connection

from accounts.storage_faults import is_full
from cairn.celery import OWN_QUEUES, SWEEP_SECONDS
from cairn.ops import health

logger = logging.getLogger(__name__)

RESTING_SECONDS = 30  # the quick sweeps slow down to this while nothing is written
_next_due: dict[str, float] = {}


class Scheduler(beat.Scheduler):
    """It keeps no file, and counts seconds instead of reading the clock, which can be set back."""

    def setup_schedule(self) -> None:
        super().setup_schedule()
        self._began = time.monotonic()
        self._rung: dict[str, tuple[int, object]] = {}  # by task: the second, and the database's mark then

    def tick(self, *args: Any, **kwargs: Any) -> float:
        second, mark = int(time.monotonic() - self._began), _mark_of_writes()
        for task in [task for task in SWEEP_SECONDS if self._is_due(task, second, mark)]:
            self._rung[task] = second, mark
            self.apply_entry(self.schedule[task], producer=self.producer)
        return 1 - (time.monotonic() - self._began) % 1

    def _is_due(self, task: str, second: int, mark: object) -> bool:
        period = SWEEP_SECONDS[task]
        if task not in self._rung:  # the quick ones ring at once, so that `/health/` need not wait for them
            return period <= health.SILENT_SECONDS or second >= period
        last, last_mark = self._rung[task]
        if mark == last_mark:
            period = max(period, RESTING_SECONDS)
        return second // period > last // period

    def apply_async(self, *args: Any, **kwargs: Any) -> Any:
        sent = super().apply_async(*args, **kwargs)
        _pulse("beat")
        return sent


def _mark_of_writes() -> object:
    """Equal to the one before only if nobody has written since. PostgreSQL is not asked, and never rests."""
    if connection.vendor == "sqlite":
        with suppress(Error), connection.cursor() as cursor:
            return cursor.execute("PRAGMA data_version").fetchone()
    return object()


@task_prerun.connect
def _task_begins(task: "Task[Any, Any]", **_: Any) -> None:
    _pulse(health.WORKERS[OWN_QUEUES.get(task.name, "celery")])


@task_postrun.connect
def _task_ends(task: "Task[Any, Any]", state: str, **_: Any) -> None:
    with suppress(Error, OSError):
        health.note_outcome(task.name, failed=state == states.FAILURE)


@task_failure.connect
def _task_fails(exception: BaseException, **_: Any) -> None:
    if is_full(exception):
        health.note_full_disk()


def _pulse(part: str) -> None:
    if time.monotonic() < _next_due.get(part, 0):
        return
    _next_due[part] = time.monotonic() + settings.PULSE_SECONDS
    try:
        if connection.vendor != "sqlite":
            close_old_connections()  # the database may have restarted
        health.note_alive(part)
    except (Error, OSError):
        logger.warning("The %s cannot leave its sign of life.", part)
