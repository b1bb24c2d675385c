"""Beat and the workers give a sign of life as they do their real work, so one that hangs falls silent too."""

import logging
import time
from datetime import timedelta
from typing import Any

from celery import Task, beat
from celery.signals import task_prerun
from django.db import Error, close_old_connections

from cairn.celery import OWN_QUEUES, SWEEP_SECONDS
from cairn.ops.health import SILENT_SECONDS, WORKERS, note_alive

logger = logging.getLogger(__name__)

EVERY_SECONDS = 5
_next_due: dict[str, float] = {}


class Scheduler(beat.Scheduler):
    """It keeps no file, which a kill could damage and a second beat would find locked."""

    def setup_schedule(self) -> None:
        """The frequent sweeps ring at once, or `/health/` would fail until each had waited out its period."""
        super().setup_schedule()
        for name, entry in self.schedule.items():
            if SWEEP_SECONDS.get(name, SILENT_SECONDS) < SILENT_SECONDS:
                entry.last_run_at = self.app.now() - timedelta(seconds=SWEEP_SECONDS[name])

    def apply_async(self, *args: Any, **kwargs: Any) -> Any:
        sent = super().apply_async(*args, **kwargs)
        _pulse("beat")
        return sent


@task_prerun.connect
def _task_begins(task: "Task[Any, Any]", **_: Any) -> None:
    _pulse(WORKERS[OWN_QUEUES.get(task.name, "celery")])


def _pulse(part: str) -> None:
    if time.monotonic() < _next_due.get(part, 0):
        return
    _next_due[part] = time.monotonic() + EVERY_SECONDS
    try:
        close_old_connections()  # the database may have restarted
        note_alive(part)
    except Error:
        logger.warning("The %s cannot reach the database.", part)
