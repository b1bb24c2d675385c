"""A full disk and a busy database, told apart from Cairn's own faults."""

import errno
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error

logger = logging.getLogger(__name__)

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite reports a quota, or no room for its log's index, as a failed write.
SQLITE_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
POSTGRES_NO_ROOM = "53100"


def is_full(error: BaseException | None) -> bool:
    return any(
        getattr(each, "errno", None) in NO_ROOM
        or getattr(each, "sqlite_errorcode", None) in SQLITE_NO_ROOM
        or getattr(each, "sqlstate", None) == POSTGRES_NO_ROOM
        for each in with_causes(error)
    )


def is_busy(error: BaseException | None) -> bool:
    """Another writer held SQLite for longer than Cairn waits."""
    codes = (getattr(each, "sqlite_errorcode", 0) & 0xFF for each in with_causes(error))
    return sqlite3.SQLITE_BUSY in codes


@contextmanager
def skipped_if_full(what: str) -> Iterator[None]:
    """For a write on the side of a page that only reads. `what` goes to the log instead."""
    try:
        yield
    except (Error, OSError) as error:
        if not is_full(error):
            raise
        logger.warning("The disk is full, so this was not stored: %s.", what)


def with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
