"""A QuerySet compiled once, with stand-ins where its values go, and several such run as one query."""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from datetime import timezone as fixed_zone
from functools import lru_cache
from itertools import count
from operator import itemgetter
from typing import Any, NoReturn

import orjson
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import JSONField, Model, QuerySet
from django.db.models.expressions import Col
from django.db.models.query import FlatValuesListIterable, ModelIterable, get_related_populators
from django.utils import timezone

Row = Sequence[Any]
Build = Callable[..., QuerySet[Any, Any]]

TOGETHER = "WITH read_0"
UNLIMITED = 2**31 - 1  # only with a limit must a database keep the order of a subquery
NOW = datetime(1001, 1, 1, tzinfo=UTC)
TEXT = "stand-in#"  # no name that a person gives to a measure or a tag can hold it
ZONE = fixed_zone(timedelta(0), TEXT)
CHANGED = re.compile(rf"\d{{4}}-\d\d-\d\d|.*{TEXT}")  # a date or a text, if it is no longer a stand-in


class _Thread(threading.local):
    building = False


_thread = _Thread()


def now() -> datetime:
    """In place of `timezone.now` in a QuerySet that a read builds on, which would keep that moment."""
    return NOW if _thread.building else timezone.now()


class Statement:
    def __init__(self, build: Build, shape: tuple[Any, ...]) -> None:
        counters: dict[type, Iterator[int]] = defaultdict(lambda: count(1))
        stand_ins = [_stand_in(kind, counters) for kind in shape]
        _thread.building = True
        try:
            with connections[DEFAULT_DB_ALIAS].execute_wrapper(_refuse):
                rows = build(*stand_ins)
        finally:
            _thread.building = False
        rows = rows[:UNLIMITED] if rows.ordered and not rows.query.is_sliced else rows
        self._form = rows._iterable_class
        self._compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            with timezone.override(ZONE):  # a lookup such as `__date` would keep the first caller's
                self.sql, self._params = self._compiler.as_sql()
        except EmptyResultSet:
            self.sql, self._params = "", ()
        self.tables = frozenset(re.findall(r'(?:FROM|JOIN) "(\w+)"', self.sql))
        self.columns = [column for column, _, _ in self._compiler.select]
        self._converters = self._compiler.get_converters(self.columns)
        for at, column in enumerate(self.columns):
            if isinstance(column, Col) and isinstance(column.output_field, JSONField):
                self._converters[at] = [_from_json], column  # several times as fast
        places_of = {str(self._adapt(each)): at for at, each in enumerate((*_values(stand_ins), NOW))}
        self._places = [(at, places_of[str(p)]) for at, p in enumerate(self._params) if str(p) in places_of]
        if any(CHANGED.match(str(param)) and str(param) not in places_of for param in self._params):
            raise TypeError(
                f"{build.__name__} would keep a date, a text or a time zone. Pass it in, or use `reads.now`."
            )
        if self._compiler.connection.vendor == "sqlite":
            self._write_constants_in()
        if self._form is ModelIterable:
            about = self._compiler.klass_info
            self._model, own = about["model"], about["select_fields"]
            self._own = slice(own[0], own[-1] + 1)
            self._names = [column.target.attname for column in self.columns[self._own]]
            self._related = get_related_populators(about, self._compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def _write_constants_in(self) -> None:
        """SQLite plans a statement again at every run if a LIKE or a partial index meets a parameter."""
        quote, varying = self._compiler.connection.schema_editor().quote_value, dict(self._places)
        marks = (
            "%s" if at in varying else quote(each).replace("%", "%%") for at, each in enumerate(self._params)
        )
        self.sql = re.sub("%[%s]", lambda mark: next(marks) if mark[0] == "%s" else mark[0], self.sql)
        self._params, self._places = [None] * len(varying), list(enumerate(varying.values()))

    def column(self, name: str) -> int:
        return next(
            at for at, each in enumerate(self.columns) if hasattr(each, "target") and each.target.name == name
        )

    def params(self, values: tuple[Any, ...]) -> list[Any]:
        params, given = list(self._params), (*values, timezone.now())
        for at, place in self._places:
            params[at] = self._adapt(given[place])
        return params

    def run(self, values: tuple[Any, ...]) -> list[Row]:
        return _fetch(self.sql, self.params(values)) if self.sql else []

    def objects(self, rows: list[Row], args: tuple[Any, ...]) -> list[Any]:
        """As the QuerySet would give them."""
        if rows and len(rows[0]) > len(self.columns):  # DISTINCT adds what it orders by
            rows = [row[: len(self.columns)] for row in rows]
        if rows and self._converters:
            rows = list(self._compiler.apply_converters(rows, self._converters))
        if self._form is not ModelIterable:
            return list(map(itemgetter(0) if self._form is FlatValuesListIterable else tuple, rows))
        made, owner = [], args[0] if args and isinstance(args[0], Model) else None
        for row in rows:
            made.append(one := self._model.from_db(DEFAULT_DB_ALIAS, self._names, row[self._own]))
            for related in self._related:
                related.populate(row, one)
            for name, at in self._compiler.annotation_col_map.items():
                setattr(one, name, row[at])
            if owner and vars(one).get(f"{owner._meta.model_name}_id") == owner.pk:
                one._state.fields_cache.setdefault(owner._meta.model_name, owner)
        return made

    def types(self) -> list[str]:
        if self._compiler.connection.vendor == "sqlite":  # any column can hold anything
            return ["text"] * len(self.columns)
        named = (column.output_field.cast_db_type(self._compiler.connection) for column in self.columns)
        return ["text" if name.startswith("varchar") else name for name in named]

    def _adapt(self, value: Any) -> Any:
        if isinstance(value, datetime):
            return self._compiler.connection.ops.adapt_datetimefield_value(value)
        return (
            self._compiler.connection.ops.adapt_datefield_value(value) if isinstance(value, date) else value
        )


def statement_for(build: Build, args: tuple[Any, ...]) -> tuple[Statement, tuple[Any, ...]]:
    if _thread.building:
        _refuse()
    return _statement(build, tuple(map(_shape, args))), _values(args)


def run_together(wanted: Sequence[tuple[Statement, tuple[Any, ...]]]) -> list[list[Row]]:
    if len(wanted) < 2:
        return [statement.run(values) for statement, values in wanted]
    sql, pickers = _union(tuple(statement for statement, _ in wanted))
    found: list[list[Row]] = [[] for _ in wanted]
    for row in _fetch(sql, [param for statement, values in wanted for param in statement.params(values)]):
        found[row[0]].append(pickers[row[0]](row)[1:])
    return found


_statement = lru_cache(maxsize=400)(Statement)


@lru_cache(maxsize=32)
def _union(statements: tuple[Statement, ...]) -> tuple[str, list[Callable[[Row], Row]]]:
    """Each row starts with the number of its statement. They share columns of one type, and pad the rest."""
    places: dict[tuple[str, int], int] = {}
    taken = []
    for statement in statements:
        used = Counter[str]()
        taken.append(its := list[int]())
        for name in statement.types():
            used[name] += 1
            its.append(places.setdefault((name, used[name]), len(places) + 1))
    # This first row, which is never given, tells PostgreSQL the type of each column.
    selects = [f"SELECT 0, {', '.join(f'CAST(NULL AS {name})' for name, _ in places)} WHERE 1 = 0"]
    named = []
    for number, (statement, its) in enumerate(zip(statements, taken, strict=True)):
        named.append(f"read_{number}({', '.join(f'c{place}' for place in its)}) AS ({statement.sql})")
        padded = (f"c{place}" if place in its else "NULL" for place in places.values())
        selects.append(f"SELECT {number}, {', '.join(padded)} FROM read_{number}")
    return f"WITH {', '.join(named)} {' UNION ALL '.join(selects)}", [itemgetter(0, *its) for its in taken]


def _fetch(sql: str, params: list[Any]) -> list[Row]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()  # type: ignore[no-any-return]


def _shape(arg: Any) -> Any:
    if isinstance(arg, list):
        return list, tuple(map(_shape, _padded(arg)))
    if isinstance(arg, Model):
        return Model, arg._meta.model, getattr(arg, "is_coach", None)
    return (tuple, arg) if isinstance(arg, tuple) else type(arg)


def _padded(items: list[Any]) -> list[Any]:
    """To a power of two, so that caseloads of every size share a few statements."""
    return items and items + items[-1:] * (2 ** (len(items) - 1).bit_length() - len(items))


def _stand_in(kind: Any, counters: Mapping[type, Iterator[int]]) -> Any:
    """A value that no real query holds. A model has only its key and `is_coach`: reading more of it fails."""
    if isinstance(kind, tuple) and kind[0] is Model:
        row = kind[1].from_db(DEFAULT_DB_ALIAS, ["id"], [_stand_in(int, counters)])
        row.is_coach = kind[2]
        return row
    if isinstance(kind, tuple):
        return [_stand_in(each, counters) for each in kind[1]] if kind[0] is list else kind[1]
    if issubclass(kind, date):
        # Far apart, so that adding days to one gives no other.
        moment = NOW + timedelta(401 * next(counters[date]))
        return moment if issubclass(kind, datetime) else moment.date()
    return f"{TEXT}{next(counters[str])}" if issubclass(kind, str) else 2_000_000_000 + next(counters[int])


def _values(args: Sequence[Any]) -> tuple[Any, ...]:
    values: list[Any] = []
    for arg in args:
        if isinstance(arg, list):
            values += _values(_padded(arg))
        elif not isinstance(arg, tuple):
            values.append(arg.pk if isinstance(arg, Model) else arg)
    return tuple(values)


def _refuse(*query: object) -> NoReturn:
    raise TypeError("A read's function runs once, so it must not read anything itself.")


def _from_json(value: Any, *context: object) -> Any:
    return orjson.loads(value) if isinstance(value, str) else value
