from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from typing import Any, NamedTuple

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member, User
from accounts.reads import read, read_dates, read_standing
from accounts.selectors import uploadable_by
from devices.daytable import DayTable, day_table
from devices.merging import Span as Span
from devices.metrics import kinds_of, metric
from devices.models import Day, Event, Exclusion, Import, Ledger
from devices.models.entries import Entry
from devices.records import Record
from devices.selectors.cycle import with_phases
from devices.selectors.finished import last_finished
from devices.selectors.half_days import without_half_days
from devices.sources import SOURCES
from devices.units import Units

ALL_DAYS = 100_000


class DayRow(NamedTuple):
    date: date
    values: dict[str, float]
    sources: Mapping[str, str]


def units_of(member: Member) -> Units:
    return Units(imperial=member.imperial, twelve_hour=member.twelve_hour, spellings=member.tag_spellings)


def counted_days(member: Member) -> QuerySet[Day]:
    excluded = Exclusion.objects.filter(member=member).values("date")
    return Day.objects.filter(member=member).exclude(date__in=excluded)


def finished_days(member: Member) -> QuerySet[Day]:
    """Those that findings and averages may use."""
    return counted_days(member).filter(date__lte=last_finished(member))


def rows_of(days: QuerySet[Day], kinds: Kind = EVERYTHING) -> list[DayRow]:
    """Days in date order, with only these kinds of data. A day with none of them is left out."""
    return _rows(_as_text(days.order_by("date")), kinds)


def days_between(
    member: Member, first: date, last: date, kinds: Kind = EVERYTHING, *, with_excluded: bool = False
) -> list[DayRow]:
    """The counted days of a span, as `rows_of` gives them."""
    left_out = () if with_excluded else set(excluded_dates(member))
    return _rows((row for row in day_texts(member, first, last) if row[0] not in left_out), kinds)


@read
def latest_with(member: Member, names: tuple[str, ...]) -> QuerySet[Day, date]:
    """The last counted date that has any of these metrics."""
    days = counted_days(member).filter(values__has_any_keys=names)
    return days.order_by("-date").values_list("date", flat=True)[:1]


@read_dates
def day_texts(member: Member, first: date, last: date) -> QuerySet[Day, tuple[date, str, str]]:
    return _as_text(member.days.filter(date__range=(first, last)).order_by("date"))


@read_standing
def excluded_dates(member: Member) -> QuerySet[Exclusion, date]:
    return member.exclusions.values_list("date", flat=True)


@read
def _latest_texts(member: Member, until: date, most: tuple[int]) -> QuerySet[Day, tuple[date, str, str]]:
    return _as_text(counted_days(member).filter(date__lte=until).order_by("-date"))[: most[0]]


def latest_date(member: Member) -> date | None:
    """A day with nothing but the menstrual cycle does not count, since its date would give that away."""
    for most in (1, ALL_DAYS):
        for day, values, _ in _latest_texts(member, last_finished(member), (most,)):
            if kinds_of(orjson.loads(values)) != Kind.CYCLE:
                return day
    return None


def recent_table(member: Member, *, kinds: Kind, days: int = 365) -> DayTable:
    """The window ends at the member's latest data, not today, so an old export reads like a new one."""
    rows = _rows(reversed(latest := _latest_texts(member, last_finished(member), (days,))), kinds)
    if rows and rows[-1].date < latest[0][0]:  # later days of other kinds must not move the window
        rows = _rows(reversed(_latest_texts(member, rows[-1].date, (days,))), kinds)
    table = table_of(
        without_half_days(member, [row for row in rows if (rows[-1].date - row.date).days < days])
    )
    return with_phases(table, member, kinds)


def table_of(rows: Sequence[DayRow]) -> DayTable:
    return day_table([row.date for row in rows], [row.values for row in rows], [row.sources for row in rows])


def counted_events(member: Member) -> QuerySet[Event]:
    return Event.objects.filter(member=member, batch__state=Import.State.DONE, replaced_by=None)


def stored_records(member: Member, span: Span | None = None) -> dict[int, Record]:
    """The events that count, by id, oldest import first."""
    rows = events_between(member, *span) if span else events_between.fresh(member, date.min, date.max)
    return {pk: Record(source, key, day, data) for pk, source, key, day, data, _ in rows}


@read_dates
def events_between(member: Member, first: date, last: date) -> QuerySet[Event, Any]:
    events = counted_events(member).filter(date__range=(first, last)).order_by("batch__position", "pk")
    return events.values_list("pk", "source", "key", "date", "data", "batch")


@read_dates
def entries_between(member: Member, first: date, last: date) -> QuerySet[Entry]:
    return member.entries.filter(date__range=(first, last))


@read_standing
def stored_ledger(member: Member) -> QuerySet[Ledger]:
    return Ledger.objects.filter(member=member)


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
    maps: list[Any] = [
        *(row.values for row in rows),
        *{id(row.sources): row.sources for row in rows}.values(),
    ]
    recorded = set().union(*(row.values for row in rows))
    hidden = set().union(*maps) - {name for name in recorded if metric(name).needs in kinds}
    for by_metric in maps:
        for name in hidden.intersection(by_metric):
            del by_metric[name]
    return [row for row in rows if row.values]
