"""Periods and contraception, which exports give as spans of dates."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta

from devices.clocks import ONE_DAY
from devices.events import Daily
from devices.metrics import CONTRACEPTION, PERIOD
from devices.reading.entries import BadEntry
from devices.reading.report import Report

LONGEST_DAYS = 31  # Health Connect's own limit


def period_days(first: date, last: date) -> list[Daily]:
    if not 0 <= (days := (last - first).days) <= LONGEST_DAYS:
        raise BadEntry(f"A period ends before it starts, or lasts over {LONGEST_DAYS} days")
    return [Daily(first + timedelta(n), {PERIOD: 1}) for n in range(days + 1)]


def period_between(start: datetime, end: datetime) -> list[Daily]:
    """Midnight is the end of the day before."""
    return period_days(start.date(), (end - timedelta(seconds=1) if end > start else end).date())


def periods_in(
    firsts: Iterable[date | None], lasts: Iterable[date | None], report: Report, name: str
) -> Iterator[Daily]:
    """From a table's columns. One with no last day is known only to have begun."""
    for first, last in zip(firsts, lasts, strict=True):
        try:
            yield from period_days(first, last or first) if first else ()
        except BadEntry as fault:
            report.skip(str(fault), f"{name}, {first}")


def contraception_during(spans: Sequence[tuple[date, date]]) -> Iterator[Daily]:
    """A yes where each span begins, and a no on either side of them. One that goes on ends in the future."""
    today, until = date.today(), None
    for first, last in sorted(spans):
        if until is None or (first - until).days > 1:
            yield Daily(until + ONE_DAY if until else first - ONE_DAY, {CONTRACEPTION: 0})
            yield Daily(first, {CONTRACEPTION: 1})
        until = max(last, until or last)
    if until and until < today:
        yield Daily(until + ONE_DAY, {CONTRACEPTION: 0})
