"""Background work is a row that one worker holds for a while. If the worker dies, the hold runs out."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import ClassVar, Self

from django.conf import settings
from django.db import DatabaseError, connection, models, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)


class LeaseLost(Exception):
    """Another worker has taken the row over, so this one must write nothing more."""


class Leased(models.Model):
    LEASE: ClassVar[timedelta] = timedelta(minutes=2)

    free_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @classmethod
    def claim(cls, owed: models.QuerySet[Self]) -> Self | None:
        """Take the row that has waited longest."""
        while row := owed.filter(free_at__lte=timezone.now()).order_by("free_at").first():
            if row.take():
                return row
        return None

    @classmethod
    def claim_each(cls, owed: models.QuerySet[Self] | Callable[[], models.QuerySet[Self]]) -> Iterator[Self]:
        """For a sweep, each row once the one before is done with. Give a function if time makes rows due."""
        while row := cls.claim(owed() if callable(owed) else owed):
            yield row

    def take(self) -> bool:
        """Hold a row that was free when it was read, by a conditional UPDATE."""
        # Every write moves `free_at`, so it also tells whether anyone else got there first.
        try:
            self.write(attempts=self.attempts + 1)
        except LeaseLost:
            return False
        return True

    def write(self, **fields: object) -> None:
        """Save the fields and renew the lease, provided that this worker still holds it."""
        fields = {"free_at": timezone.now() + self.LEASE} | fields
        if not type(self)._default_manager.filter(pk=self.pk, free_at=self.free_at).update(**fields):
            raise LeaseLost
        for name, value in fields.items():
            setattr(self, name, value)

    @contextmanager
    def kept_renewed(self) -> Iterator[None]:
        """For a long step that does not write this row. The renewing thread dies with its worker."""
        done = threading.Event()

        def renew() -> None:
            with suppress(LeaseLost):
                while not done.wait(self.LEASE.total_seconds() / 4):
                    with suppress(DatabaseError):  # there are three more tries before it runs out
                        self.write()
            connection.close()

        thread = threading.Thread(target=renew, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
        self.write()


def enqueue_on_commit(task: str) -> None:
    """Wake a task once the current transaction commits. If the broker is down, the sweep does it later."""

    def send() -> None:
        try:
            import_string(settings.CELERY_APP).send_task(task)
        except Exception as error:
            logger.warning(
                "Could not reach the broker (%s). The work waits for the sweep.", type(error).__name__
            )

    transaction.on_commit(send)
