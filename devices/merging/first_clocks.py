"""A record keeps the clock that it first came with, in whatever zone it is read or sent again.

A source gives either moments (UTC) or clock times. Read in another zone, the first kind keeps its moments and
the second its clock times, so a record is known again by either.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from functools import cache

from devices import records
from devices.events import Reading, Sleep, Workout
from devices.reading.packing import Packer
from devices.records import SERIES, Point, Record


def on_first_clocks(oldest_first: Iterable[Record]) -> Iterator[Record]:
    """Takes timed records. A day's totals have no clock."""
    seen: defaultdict[tuple[object, ...], list[Record]] = defaultdict(list)  # by stream and date
    offsets_in = cache(records.offsets_in)
    for record in oldest_first:
        stream, day = (record.source, *records.parts_of(record.key)), record.date.toordinal()
        near = [older for shift in (-1, 0, 1) for older in seen.get((stream, day + shift), ())]
        settled = [record]
        if any(offsets_in(older) != offsets_in(record) for older in near):
            settled = _series(record, near) if record.key.startswith(SERIES) else [_session(record, near)]
        for each in settled:
            seen[stream, each.date.toordinal()].append(each)
        yield from settled


def _read(record: Record) -> Sleep | Workout:
    return records.sleep_of(record) if record.key.startswith(records.SLEEP) else records.workout_of(record)


def _session(record: Record, near: list[Record]) -> Record:
    session = _read(record)
    for older in map(_read, near):
        start, end = session.start, session.end
        if start.utcoffset() == older.start.utcoffset():
            continue
        if start == older.start:
            end = end.astimezone(older.end.tzinfo)
        elif start.replace(tzinfo=None) == older.start.replace(tzinfo=None):
            end = end.replace(tzinfo=older.end.tzinfo)
            if isinstance(session, Workout):  # its end was worked out from its length
                end = older.start + (session.end - start)
        else:
            continue
        if end > older.start:
            return records.to_record(record.source, replace(session, start=older.start, end=end))
    return record


def _series(record: Record, near: list[Record]) -> list[Record]:
    points = records.points_of(record)
    older = sorted(point for each in near for point in records.points_of(each))
    by_moment, by_clock = {p.at: p for p in older}, {p.at + p.offset: p for p in older}

    def is_again(point: Point, first: Point | None) -> bool:
        return bool(first and first.offset != point.offset and first.value == point.value)

    same_clock = sum(is_again(point, by_clock.get(point.at + point.offset)) for point in points)
    same_moment = sum(is_again(point, by_moment.get(point.at)) for point in points)
    that_day = sum(records.date_at(clock) == record.date for clock in by_clock)
    if same_clock > same_moment and 2 * same_clock > min(len(points), that_day):
        firsts = [by_clock.get(point.at + point.offset, point) for point in points]
        settled = [p._replace(at=f.at, offset=f.offset) for p, f in zip(points, firsts, strict=True)]
    elif any(by_moment.get(point.at, point).offset != point.offset for point in points):
        moments = [point.at for point in older]
        settled = [
            point._replace(offset=older[bisect_right(moments, point.at) - 1].offset)
            if moments[0] <= point.at <= moments[-1]
            else point
            for point in points
        ]
    else:
        return [record]
    (_, name, device), packer = records.parts_of(record.key), Packer(record.source)
    for at, seconds, value, offset in settled:
        moment = datetime.fromtimestamp(at, timezone(timedelta(seconds=offset)))
        packer.add(Reading(name, moment, value, device, seconds))
    return list(packer.records())
