"""Background work is a row that one worker holds for a while. If the worker dies, the hold runs out."""

import logging
from datetime import timedelta
from typing import ClassVar, Self

from django.conf import settings
from django.db import models, transaction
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


def ring(task: str) -> None:
    """Wake a task once the current transaction commits. If the broker is down, the sweep does it later."""

    def send() -> None:
        try:
            import_string(settings.CELERY_APP).send_task(task)
        except Exception as error:
            logger.warning(
                "Could not reach the broker (%s). The work waits for the sweep.", type(error).__name__
            )

    transaction.on_commit(send)
