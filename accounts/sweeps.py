"""The one loop of background work."""

import logging
import time
from collections.abc import Callable, Iterable
from math import inf
from typing import TypeVar

from django.db import InterfaceError, OperationalError
from django.db.models import Model

from accounts.leases import LeaseLost
from accounts.refusal import Erased

logger = logging.getLogger(__name__)

Owed = TypeVar("Owed", bound=Model)


def sweep(owed: Iterable[Owed], work: Callable[[Owed], object], *, seconds: float = inf) -> None:
    """Work on each row. One that fails stops no other. After `seconds`, the rest waits for the next sweep."""
    ends = time.monotonic() + seconds
    for row in owed:
        attempt(work, row)
        if time.monotonic() > ends:
            return


def attempt(work: Callable[[Owed], object], row: Owed) -> bool:
    """False if it failed, which is logged. Work that was taken over or erased meanwhile has not."""
    try:
        work(row)
    except (LeaseLost, Erased):
        pass
    except (OperationalError, InterfaceError):
        raise  # the database is away, so every other row would fail too
    except Exception:
        logger.exception("The sweep failed for %s %s.", row._meta.verbose_name, row.pk)
        return False
    return True
