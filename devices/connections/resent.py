"""Phones send a record again as it grows, cut it at the edge of their window, and repeat old pushes.

They send no ids and no deletions. So a new version is folded into the stored one, and never takes from it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from devices import records
from devices.events import Daily, Sleep
from devices.merging.first_clocks import on_first_clocks
from devices.merging.versions import timeline
from devices.metrics import COUNTED, Combine, metric
from devices.records import Point, Record

STAGED_WORTH = 1.25  # a night that has been scored beats a somewhat longer first guess


def folded(stored: Iterable[Record], pushed: Iterable[Record]) -> Iterator[Record]:
    kept: dict[str, Record] = {}
    sleeps: defaultdict[tuple[str, int], dict[Record, Sleep]] = defaultdict(dict)  # by device and date
    both = [*stored, *pushed]
    totals = (record for record in both if record.key.startswith(records.DAILY))
    timed = on_first_clocks(record for record in both if not record.key.startswith(records.DAILY))
    for record in (*totals, *timed):
        if not record.key.startswith(records.SLEEP):
            kept[record.key] = _over(kept[record.key], record) if record.key in kept else record
            continue
        # One device's accounts of the same hours are versions of one sleep, and the fullest stays.
        sleep, day = records.sleep_of(record), record.date.toordinal()
        near = (pair for shift in (-1, 0, 1) for pair in sleeps[sleep.device, day + shift].items())
        versions = {old: older for old, older in near if _are_one(older, sleep)}
        if all(_fullness(older) <= _fullness(sleep) for older in versions.values()):
            for old, older in versions.items():
                del sleeps[sleep.device, old.date.toordinal()][old]
                sleep = _on_clock_of(older, sleep)
            sleeps[sleep.device, sleep.start.toordinal()][records.to_record(record.source, sleep)] = sleep
    yield from kept.values()
    yield from (record for found in sleeps.values() for record in found)


def _over(older: Record, newer: Record) -> Record:
    kind, name, device = records.parts_of(newer.key)
    if kind == records.DAILY:
        values = _totals(records.values_of(older), records.values_of(newer))
        return records.to_record(newer.source, Daily(newer.date, values, device))
    if kind == records.SERIES:
        (points,) = timeline([older, newer]).series[name].values()
        if name in COUNTED:
            before = records.points_of(older)
            points = _with_whole_edge(points, min(records.points_of(newer)), before)
            if _is_behind(points, before):
                return older
        return records.series_record(newer.source, name, device, newer.date, points)
    return newer


def _totals(older: dict[str, float], newer: dict[str, float]) -> dict[str, float]:
    growing = (name for name in older.keys() & newer.keys() if metric(name).combine is Combine.SUM)
    return older | newer | {name: max(older[name], newer[name]) for name in growing}


def _are_one(sleep: Sleep, other: Sleep) -> bool:
    shared = min(sleep.end, other.end) - max(sleep.start, other.start)
    return 2 * shared >= min(sleep.end - sleep.start, other.end - other.start)


def _on_clock_of(older: Sleep, newer: Sleep) -> Sleep:
    """After a journey, the phone sends earlier nights on its new clock. The first clock was the right one."""
    first_clock = older.start.utcoffset(), older.end.utcoffset()
    if newer.start.utcoffset() in first_clock or newer.end.utcoffset() in first_clock:
        return newer  # the clocks may have changed in the night
    return replace(
        newer, start=newer.start.astimezone(older.start.tzinfo), end=newer.end.astimezone(older.end.tzinfo)
    )


def _fullness(sleep: Sleep) -> tuple[int, float]:
    """Time awake counts too, so that a correction that finds more of it is not taken for a cut night."""
    minutes = sleep.values.get("sleep_minutes", 0) + sleep.values.get("awake_minutes", 0)
    worth = STAGED_WORTH if "deep_minutes" in sleep.values else 1
    return round(minutes * worth), (sleep.end - sleep.start).total_seconds()


def _with_whole_edge(points: list[Point], edge: Point, older: list[Point]) -> list[Point]:
    """A push's window can open inside its first minute or hour, and then holds only the rest of that."""
    whole = max([edge, *(point for point in older if point[:2] == edge[:2])])
    return [whole if point == edge else point for point in points]


def _is_behind(points: list[Point], older: list[Point]) -> bool:
    def end(found: list[Point]) -> int:
        return max(point.at + point.seconds for point in found)

    gain = round(sum(point.value for point in points) - sum(point.value for point in older))
    if len(points) < len(older):  # a total must bring more than the minutes that it would replace
        return gain <= 0
    return gain < 0 and end(points) <= end(older)
