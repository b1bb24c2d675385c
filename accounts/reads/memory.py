"""What this request has read. Nothing is kept from one request to the next, or outside a request.

Every statement is watched. A write drops what was read from its table. A lock, or the start or end of a
transaction, drops everything, so that a service decides from the rows as they are once it holds its lock.
"""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models import Model
from django.dispatch import receiver

from accounts.reads.statements import TOGETHER, Row, Statement

P = ParamSpec("P")
R = TypeVar("R")

WRITE = re.compile(r'(?:INSERT INTO|INSERT OR IGNORE INTO|UPDATE|DELETE FROM) "(\w+)"')
HARMLESS = ("SELECT", TOGETHER, "SAVEPOINT", "RELEASE")


class _Memory:
    def __init__(self) -> None:
        self.rows: dict[Statement, dict[tuple[Any, ...], list[Row]]] = {}
        self.results: dict[object, tuple[object, Any]] = {}
        self.begin(connections[DEFAULT_DB_ALIAS])

    def begin(self, connection: BaseDatabaseWrapper) -> None:
        self.rows.clear()
        self.results.clear()
        self.connection, self.in_transaction = connection, connection.in_atomic_block
        self.hooks = connection.run_on_commit  # Django makes this list anew at each commit and rollback


class _Thread(threading.local):
    memory: _Memory | None = None


_thread = _Thread()


@contextmanager
def remembering() -> Iterator[None]:
    outer, _thread.memory = _thread.memory, _Memory()
    _watch(_thread.memory.connection)
    try:
        yield
    finally:
        _thread.memory = outer


def is_remembering() -> bool:
    return _thread.memory is not None


def held_rows(statement: Statement) -> dict[tuple[Any, ...], list[Row]]:
    """By the values that it was run with."""
    return memory.rows.setdefault(statement, {}) if (memory := _current()) else {}


def remembered(work_out: Callable[P, R]) -> Callable[P, R]:
    """Worked out once, until anything is written. Callers share the result, so none may change it."""

    @wraps(work_out)
    def recall(*args: P.args, **kwargs: P.kwargs) -> R:
        if kwargs or not (memory := _current()):
            return work_out(*args, **kwargs)
        # Two objects for one row can differ. The arguments are kept, so that no other takes their id.
        key = (work_out, *(id(each) if isinstance(each, Model) else each for each in args))
        if not (found := memory.results.get(key)):
            found = memory.results[key] = args, work_out(*args, **kwargs)
        return found[1]

    return recall


def forget_table(table: str) -> None:
    if memory := _thread.memory:
        memory.results.clear()
        for statement in [each for each in memory.rows if table in each.tables]:
            del memory.rows[statement]


def _current() -> _Memory | None:
    if memory := _thread.memory:
        used = memory.connection
        if used.run_on_commit is not memory.hooks or used.in_atomic_block != memory.in_transaction:
            memory.begin(used)
    return memory


def _notice(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    if memory := _thread.memory:
        if context["connection"] is not memory.connection:  # an upload has waited, and taken another turn
            memory.begin(context["connection"])
        elif written := WRITE.match(sql):
            forget_table(written[1])
        elif not sql.startswith(HARMLESS) or " UPDATE" in sql:
            memory.begin(memory.connection)
    return execute(sql, params, many, context)


@receiver(connection_created)
def _watch(connection: BaseDatabaseWrapper, **signal: object) -> None:
    if _notice not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _notice)
