"""Reads that busy pages repeat. Building a query costs Django ten times what running it costs SQLite.

`@read` turns a function that returns a QuerySet into one that returns its rows. The SQL is built once for
each process, and run at most once for each request until something is written: see `memory`.
"""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from itertools import chain
from typing import Any, Generic, ParamSpec, TypeVar

from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads.memory import held_rows, is_remembering, remembered
from accounts.reads.statements import Row, Statement, now, run_together, statement_for

__all__ = ["now", "read", "read_ahead", "read_dates", "read_standing", "remembered", "standing"]

P = ParamSpec("P")
R = TypeVar("R")
Wanted = tuple["Read[Any, Any]", tuple[Any, ...]]

FEW = 10

_standing: list["Read[Any, Any]"] = []


class Read(Generic[P, R]):
    """Its function is called once, with stand-ins, so it may only pass its arguments to the QuerySet.

    They may be rows, ids, texts, dates and moments, or lists for `__in`. A tuple is part of the query.
    Each call makes new objects, which the caller may change.
    """

    def __init__(self, build: Callable[P, QuerySet[Any, R]]) -> None:
        self.build, self.__doc__ = build, build.__doc__

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        statement, values = statement_for(self.build, args)
        return statement.objects(self._rows(statement, values), args)

    def first(self, *args: P.args, **kwargs: P.kwargs) -> R | None:
        return next(iter(self(*args, **kwargs)), None)

    def fresh(self, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        """Whatever this request has read before."""
        statement, values = statement_for(self.build, args)
        return statement.objects(statement.run(values), args)

    def of(self, *args: P.args, **kwargs: P.kwargs) -> Wanted:
        """For `read_ahead`."""
        return self, args

    def held(self, statement: Statement, values: tuple[Any, ...]) -> list[Row] | None:
        return held_rows(statement).get(values)

    def _rows(self, statement: Statement, values: tuple[Any, ...]) -> list[Row]:
        if (rows := self.held(statement, values)) is None:
            rows = held_rows(statement)[values] = statement.run(values)
        return rows


class ReadOfDates(Read[[Member, date, date], R]):
    """Of a member's rows whose `date` is in a span. A wider span that has been read answers for it."""

    def held(self, statement: Statement, values: tuple[Any, ...]) -> list[Row] | None:
        member, first, last = values
        for (whose, start, end), rows in held_rows(statement).items():
            if whose == member and start <= first and last <= end:
                at, low, high = statement.column("date"), str(first), str(last)
                return [row for row in rows if low <= str(row[at]) <= high]
        return None


def read(build: Callable[P, QuerySet[Any, R]]) -> Read[P, R]:
    return Read(build)


def read_dates(build: Callable[[Member, date, date], QuerySet[Any, R]]) -> ReadOfDates[R]:
    return ReadOfDates(build)


def read_standing(build: Callable[P, QuerySet[Any, R]]) -> Read[P, R]:
    """A few rows that say how things stand, for a member or, with no argument, for the practice."""
    _standing.append(made := Read(build))
    return made


def standing(member: Member) -> list[Wanted]:
    return [(each, (member,) * each.build.__code__.co_argcount) for each in _standing]


def read_ahead(*wanted: Wanted) -> None:
    """Fetch these together, for the calls that this request is about to make. It changes no answer."""
    if not is_remembering():
        return
    unread: dict[type, list[tuple[Statement, tuple[Any, ...]]]] = defaultdict(list)
    for each, args in dict.fromkeys(wanted):
        if each.held(*(asked := statement_for(each.build, args))) is None:
            unread[type(each)].append(asked)  # dates give many short rows, which the rest would pad
    groups = list(unread.values())
    for group in groups if len(wanted) > FEW else [list(chain(*groups))]:
        for (statement, values), rows in zip(group, run_together(group), strict=True):
            held_rows(statement)[values] = rows
