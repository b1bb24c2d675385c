"""Events as stored. A key is `type|what makes it unique|device`, and `data` is JSON with sorted keys.

    daily|2026-03-04|                       {"steps":8000,"tag:sauna":1}
    sleep|2026-03-04T22:00:00|watch:Ann     {"end":"2026-03-05T06:00:00+01:00","start":"…","values":{…}}
    workout|2026-03-04T17:00:00|            {"end":"…","minutes":30,"sport":"Run","start":"…"}
    series|steps 2026-03-04|phone:Ann       {"3600":[[32400,600,1000],[64800,300,400]]}

Times in keys are UTC. A series holds one local day of readings: under each UTC offset in seconds, a list of
[seconds after midnight on the local clock, length in seconds, value]. Databases hold these, so a change here
needs a migration. A workout also has those of `WORKOUT_FACTS` that are known.
"""

import datetime as dt
import re
from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray

from devices.events import WORKOUT_FACTS, Daily, Event, Reading, Readings, Sleep, Workout
from devices.metrics import rounded

DAILY, SLEEP, WORKOUT, SERIES = "daily", "sleep", "workout", "series"
KEY_LENGTH = 200
DAY = 86_400
_EPOCH = dt.date(1970, 1, 1).toordinal()
_OFFSET = re.compile(r'[+-]\d\d:\d\d"')


class Record(NamedTuple):
    source: str
    key: str  # unique within a member and a source
    date: dt.date  # within a day of each Day that it gives a value to
    data: str


class Point(NamedTuple):
    """One reading of a series."""

    at: int  # seconds since 1970 in UTC
    seconds: int
    value: float
    offset: int  # of the local clock, in seconds


new_point = partial(tuple.__new__, Point)  # from a tuple, in half the time


def to_record(source: str, event: Event) -> Record:
    match event:
        case Daily(day, values, device):
            tidy = {name: rounded(name, value) for name, value in values.items()}
            return _record(source, f"{DAILY}|{day}|{device}", day, tidy)
        case Sleep(start, end, values, device):
            data = {"values": {name: _short(value) for name, value in values.items()}} | _times(start, end)
            return _record(source, f"{SLEEP}|{_utc(start)}|{device}", start.date(), data)
        case Workout(start, end, minutes, sport, device):
            facts = {"minutes": _short(minutes), "sport": sport} | _times(start, end)
            facts |= {name: _short(value) for name, value in event.facts.items()}
            return _record(source, f"{WORKOUT}|{_utc(start)}|{device}", start.date(), facts)
        case Reading(name, at, value, device, seconds):
            # Versions of a series are joined, so a day can arrive one reading at a time.
            point = Point(int(at.timestamp()), seconds, value, offset_of(at))
            return series_record(source, name, device, at.date(), [point])
        case Readings():
            raise TypeError("These may span many days, and so need a Packer.")


def series_record(source: str, name: str, device: str, day: dt.date, points: ArrayLike) -> Record:
    """`points` are Points, or their fields one after another."""
    table = np.asarray(points, float).reshape(-1, 4)
    whole = table.astype(int)
    whole[:, 0] += whole[:, 3] - midnight(day)
    clocks, seconds, values, offsets = whole.T.tolist()
    if (table[:, 2] != whole[:, 2]).any():
        values = map(_short, table[:, 2].tolist())
    rows = list(zip(clocks, seconds, values, strict=True))
    by_offset = {str(one): list(compress(rows, (whole[:, 3] == one).tolist())) for one in set(offsets)}
    return _record(source, f"{SERIES}|{name} {day}|{device}", day, by_offset)


def parts_of(key: str) -> tuple[str, str, str]:
    """A key's type, its metric if it is a series, and its device."""
    kind, unique, device = key.split("|", 2)
    return kind, unique.partition(" ")[0] if kind == SERIES else "", device


def values_of(record: Record) -> dict[str, float]:
    values: dict[str, float] = orjson.loads(record.data)
    return values


def sleep_of(record: Record) -> Sleep:
    data = orjson.loads(record.data)
    start, end = map(dt.datetime.fromisoformat, (data["start"], data["end"]))
    return Sleep(start, end, data["values"], parts_of(record.key)[2])


def workout_of(record: Record) -> Workout:
    data = orjson.loads(record.data)
    start, end = map(dt.datetime.fromisoformat, (data["start"], data["end"]))
    facts = {name: data.get(name) for name in WORKOUT_FACTS}
    return Workout(start, end, data["minutes"], data["sport"], parts_of(record.key)[2], **facts)


def points_of(record: Record) -> list[Point]:
    points: list[Point] = []
    for text, rows in orjson.loads(record.data).items():
        offset = int(text)
        start = midnight(record.date) - offset
        points += [new_point((start + clock, seconds, value, offset)) for clock, seconds, value in rows]
    return points


def grouped(
    rows: NDArray[np.float64], keys: NDArray[np.float64]
) -> Iterator[tuple[int, NDArray[np.float64]]]:
    """The rows of each whole-numbered key, in their order."""
    order = keys.argsort(kind="stable")
    found, starts = np.unique(keys[order], return_index=True)
    return zip(map(int, found), np.split(rows[order], starts[1:]), strict=False)  # no rows give one group


def offsets_in(record: Record) -> set[str]:
    """The clocks that it is on, only to compare with another record of its type. Quicker than parsing it."""
    is_series = record.key.startswith(SERIES)  # whose only texts are its offsets
    return set(record.data.split('"')[1::2] if is_series else _OFFSET.findall(record.data))


def midnight(day: dt.date) -> int:
    """The start of a date on the local clock, which is the scale of a Point's `at + offset`."""
    return (day.toordinal() - _EPOCH) * DAY


def date_at(clock: int) -> dt.date:
    return dt.date.fromordinal(clock // DAY + _EPOCH)


def offset_of(moment: dt.datetime) -> int:
    offset = moment.utcoffset()
    if offset is None:
        raise ValueError(f"{moment} has no time zone")
    return int(offset.total_seconds())


def _record(source: str, key: str, day: dt.date, data: object) -> Record:
    return Record(source, key[:KEY_LENGTH], day, orjson.dumps(data, option=orjson.OPT_SORT_KEYS).decode())


def _times(start: dt.datetime, end: dt.datetime) -> dict[str, object]:
    return {"start": start.isoformat(timespec="seconds"), "end": end.isoformat(timespec="seconds")}


def _utc(moment: dt.datetime) -> str:
    return f"{moment.astimezone(dt.UTC):%Y-%m-%dT%H:%M:%S}"


def _short(value: float) -> float:
    """5.0 and 5 must give the same text."""
    if not value % 1:
        return int(value)
    nearest = round(scaled := value * 1e4)
    # The same as `round(value, 4)`, which is slow, unless it is all but a tie.
    return nearest / 1e4 if nearest and abs(scaled - nearest) < 0.499 else round(float(value), 4)
