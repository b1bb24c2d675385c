from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple, TypeVar

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member, User
from accounts.selectors import uploadable_by
from devices.daytable import DayTable, day_table
from devices.metrics import kinds_of, metric
from devices.models import Day, Event, Exclusion, Import, Ledger
from devices.records import Record
from devices.selectors.cycle import with_phases
from devices.selectors.finished import last_finished
from devices.sources import SOURCES
from devices.units import Units

T = TypeVar("T")
Span = tuple[date, date]  # both ends included


class DayRow(NamedTuple):
    date: date
    values: dict[str, float]
    sources: Mapping[str, str]


def units_of(member: Member) -> Units:
    return Units(imperial=member.imperial, twelve_hour=member.twelve_hour)


def counted_days(member: Member) -> QuerySet[Day]:
    excluded = Exclusion.objects.filter(member=member).values("date")
    return Day.objects.filter(member=member).exclude(date__in=excluded)


def finished_days(member: Member) -> QuerySet[Day]:
    """Those that findings and averages may use."""
    return counted_days(member).filter(date__lte=last_finished(member))


def rows_of(days: QuerySet[Day], kinds: Kind = EVERYTHING) -> list[DayRow]:
    """Days in date order, with only these kinds of data. A day with none of them is left out."""
    return _rows(_as_text(days.order_by("date")), kinds)


def latest_date(member: Member) -> date | None:
    """A day with nothing but the menstrual cycle does not count, since its date would give that away."""
    newest = finished_days(member).order_by("-date").values_list("date", "values")
    for some in (newest[:1], newest[1:]):
        for day, values in some:
            if kinds_of(values) != Kind.CYCLE:
                return day
    return None


def recent_table(member: Member, *, kinds: Kind, days: int = 365) -> DayTable:
    """The window ends at the member's latest data, not today, so an old export reads like a new one."""
    newest = _as_text(finished_days(member).order_by("-date"))
    rows = _rows(reversed(latest := list(newest[:days])), kinds)
    if rows and rows[-1].date < latest[0][0]:  # later days of other kinds must not move the window
        rows = _rows(reversed(list(newest.filter(date__lte=rows[-1].date)[:days])), kinds)
    table = table_of([row for row in rows if (rows[-1].date - row.date).days < days])
    return with_phases(table, member, kinds)


def table_of(rows: Sequence[DayRow]) -> DayTable:
    return day_table([row.date for row in rows], [row.values for row in rows], [row.sources for row in rows])


def counted_events(member: Member) -> QuerySet[Event]:
    return Event.objects.filter(member=member, batch__state=Import.State.DONE, replaced_by=None)


def stored_records(member: Member, span: Span | None = None) -> dict[int, Record]:
    """The events that count, by id, oldest import first."""
    events = counted_events(member)
    if span:
        events = events.filter(date__range=span)
    rows = events.order_by("batch__position", "pk").values_list("pk", "source", "key", "date", "data")
    return {pk: Record(source, key, day, data) for pk, source, key, day, data in rows}


def sources_by_kind(member: Member) -> dict[Kind, list[str]]:
    """The member's sources that can give each kind of data, best first."""
    used = counted_events(member).values_list("source", flat=True)
    ranked = sorted(
        (SOURCES[name] for name in used.distinct() if name in SOURCES), key=lambda s: (s.rank, s.name)
    )
    chosen = Ledger.objects.filter(member=member).values_list("source_order", flat=True).first() or {}
    by_kind = {}
    for kind in Kind:
        able = [source.name for source in ranked if any(metric(n).kind is kind for n in source.metrics)]
        by_kind[kind] = list(
            dict.fromkeys([name for name in chosen.get(kind.name, []) if name in able] + able)
        )
    return by_kind


def imports_of(user: User) -> QuerySet[Import]:
    """All of a member's own, and those that a coach made while they may still upload."""
    own = Import.objects.filter(member__user=user)
    made = own | Import.objects.filter(by=user, member__in=uploadable_by(user))
    return made.filter(listed=True).defer("repeats")


def _as_text(days: QuerySet[Day]) -> QuerySet[Day, tuple[date, str, str]]:
    return days.values_list("date", Cast("values", TextField()), Cast("sources", TextField()))


def _rows(texts: Iterable[tuple[date, str, str]], kinds: Kind) -> list[DayRow]:
    sources_in = cache(orjson.loads)  # most days have the same sources, and then share one map
    rows = [DayRow(day, orjson.loads(values), sources_in(sources)) for day, values, sources in texts]
    if kinds == EVERYTHING:
        return rows
    names = {name for name in set().union(*(row.values for row in rows)) if metric(name).needs in kinds}
    shown = (DayRow(row.date, _only(row.values, names), _only(row.sources, names)) for row in rows)
    return [row for row in shown if row.values]


def _only(by_metric: Mapping[str, T], names: set[str]) -> dict[str, T]:
    return {name: item for name, item in by_metric.items() if name in names}
