"""`UserSleeps` marks every time as UTC. In some files that is true, and in others it is the local clock."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

SAME_START = timedelta(minutes=20)  # the JSON's account of a sleep differs a little
SOON = timedelta(hours=3)


class SleepRow(NamedTuple):
    start: datetime
    end: datetime
    start_zone: tzinfo | None
    end_zone: tzinfo | None
    saved: datetime | None  # always true UTC
    values: dict[str, float]


def placed(
    rows: Sequence[SleepRow], home: tzinfo, logged: Sequence[datetime], *, newer_layout: bool
) -> Iterator[tuple[SleepRow, datetime, datetime]]:
    """Each row with its start and end. `logged` holds the clock times at which the JSON's sleeps began."""
    logged = sorted(logged)
    stated, unstated = [row for row in rows if row.end_zone], [row for row in rows if not row.end_zone]
    stated_utc = _are_utc(stated, home, logged, otherwise=newer_layout or not any(r.saved for r in rows))
    unstated_utc = _are_utc(unstated, home, logged, otherwise=newer_layout)
    for row in rows:
        start, end = _times(row, home, is_utc=stated_utc if row.end_zone else unstated_utc)
        if _is_logged(start, logged):  # the JSON has no offsets, and the two must lie on the same hours
            start, end = start.replace(tzinfo=home), end.replace(tzinfo=home)
        yield row, start, end


def _are_utc(rows: Sequence[SleepRow], home: tzinfo, logged: Sequence[datetime], *, otherwise: bool) -> bool:
    as_utc, as_local = (sum(_fit(row, home, logged, is_utc=utc) for row in rows) for utc in (True, False))
    return otherwise if as_utc == as_local else as_utc > as_local


def _times(row: SleepRow, home: tzinfo, *, is_utc: bool) -> tuple[datetime, datetime]:
    first, last = row.start_zone or home, row.end_zone or home
    if is_utc:
        return row.start.astimezone(first), row.end.astimezone(last)
    return row.start.replace(tzinfo=first), row.end.replace(tzinfo=last)


def _fit(row: SleepRow, home: tzinfo, logged: Sequence[datetime], *, is_utc: bool) -> float:
    """A sleep matches its copy, and is last saved after it ends, often soon after."""
    start, end = _times(row, home, is_utc=is_utc)
    fit = 3.0 * _is_logged(start, logged)
    if row.saved:
        wait = row.saved - end.astimezone(UTC)
        fit += -2 if wait < -SAME_START else max(0, 1 - abs(wait) / SOON)
    return fit


def _is_logged(start: datetime, logged: Sequence[datetime]) -> bool:
    clock = start.replace(tzinfo=None)
    index = bisect_left(logged, clock - SAME_START)
    return index < len(logged) and logged[index] <= clock + SAME_START
