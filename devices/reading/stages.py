"""A night is many short records that lie over one another. This makes sessions of them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from enum import Enum, auto
from typing import NamedTuple

from devices.events import Sleep
from devices.reading.archive import PastLimit
from devices.reading.spool import Spool

BREAK_SECONDS = 3600  # records further apart are separate sessions, which merging may still join
SCRAP_GAP_SECONDS = 1800  # time in bed that is further than this from the rest is not of this sleep
LONGEST_SECONDS = 24 * 3600
MOST_SLEEPS = 300_000  # some apps write each stage as a sleep


class Stage(Enum):
    IN_BED = auto()
    AWAKE = auto()
    ASLEEP = auto()  # of no stated depth
    CORE = auto()
    DEEP = auto()
    REM = auto()


Seconds = tuple[int, int]


class StageRecord(NamedTuple):
    start: int  # seconds since 1970
    end: int
    stage: Stage
    zone: tzinfo | None


class StagesBySleep:
    """For an export that lists the stages of all its sleeps apart from them. Times are seconds since 1970."""

    def __init__(self) -> None:
        self._sleeps: set[object] = set()
        self._stages: Spool[object, tuple[int, int, int]] = Spool()

    def add(self, sleep: object, start: int, end: int, stage: Stage) -> None:
        self._sleeps.add(sleep)
        if len(self._sleeps) > MOST_SLEEPS:
            raise PastLimit(f"The export has over {MOST_SLEEPS:,} sleeps, the limit.")
        self._stages.add(sleep, (start, end, stage.value))

    def within(self, sleep: object, start: int, end: int) -> list[StageRecord]:
        """Each once. A session whose times were edited keeps the stages outside them."""
        return [
            StageRecord(max(first, start), min(last, end), Stage(code), None)
            for first, last, code in sorted(set(self._stages[sleep]))
            if max(first, start) < min(last, end)
        ]


def sessions(by_device: dict[str, list[StageRecord]], zone: tzinfo) -> Iterator[Sleep]:
    groups = {device: list(_runs(by_device[device])) for device in sorted(by_device)}
    beds = [bed for runs in groups.values() for run in runs if (bed := _of(run, Stage.IN_BED))]
    beds.sort(key=lambda bed: bed[0].start)
    for device, runs in groups.items():
        # A watch leaves time in bed to the phone, and one time in bed can hold several of its runs.
        borrowing: defaultdict[int, list[StageRecord]] = defaultdict(list)
        for run in runs:
            index = None if _of(run, Stage.IN_BED) else _bed_around(run, beds)
            if index is not None:
                borrowing[index] += run
            elif any(stretch.stage is not Stage.AWAKE for stretch in run):
                yield _session(run, device, zone)
        for index, run in borrowing.items():
            yield _session(run + beds[index], device, zone)


def sleep_session(
    start: int, end: int, stretches: list[StageRecord], app: str, zone: tzinfo
) -> Iterator[Sleep]:
    """A session whose app states its start and end. Times are in seconds since 1970."""
    if stretches and all(stretch.stage is Stage.AWAKE for stretch in stretches):
        # An app that writes each stage as a session: a waking, which holds no sleep.
        values = dict.fromkeys(("sleep_minutes", "deep_minutes", "rem_minutes"), 0.0) | {"awakenings": 1.0}
        values |= dict.fromkeys(("awake_minutes", "in_bed_minutes"), (end - start) / 60)
        yield Sleep(datetime.fromtimestamp(start, zone), datetime.fromtimestamp(end, zone), values, app)
        return
    # With no stages, nothing says that the member was awake, and Health Connect counts it all as sleep.
    whole = StageRecord(start, end, Stage.IN_BED if stretches else Stage.ASLEEP, None)
    yield from sessions({app: [*stretches, whole]}, zone)


def _runs(stretches: list[StageRecord]) -> Iterator[list[StageRecord]]:
    run: list[StageRecord] = []
    end = 0
    for stretch in sorted(stretches, key=lambda stretch: stretch.start):
        if not 0 < stretch.end - stretch.start <= LONGEST_SECONDS:
            if stretch.end > stretch.start:
                yield [stretch]  # alone, so that it is reported and spoils no other night
            continue
        if run and stretch.start - end > BREAK_SECONDS:
            yield run
            run = []
        end = max(end, stretch.end) if run else stretch.end
        run.append(stretch)
    if run:
        yield run


def _bed_around(run: list[StageRecord], beds: list[list[StageRecord]]) -> int | None:
    start, end = _span(run)
    first = bisect_left(beds, start - LONGEST_SECONDS, key=lambda bed: bed[0].start)
    last = bisect_left(beds, end, key=lambda bed: bed[0].start)
    return next((index for index in range(first, last) if _holds(beds[index], run)), None)


def _holds(bed: list[StageRecord], sleep: list[StageRecord]) -> bool:
    """Whether a time in bed covers most of a sleep. The Clock app often writes only a scrap of it."""
    (start, end), (bed_start, bed_end) = _span(sleep), _span(bed)
    return (
        bed_end - bed_start <= LONGEST_SECONDS
        and 2 * (min(end, bed_end) - max(start, bed_start)) >= end - start
    )


def _session(run: list[StageRecord], device: str, zone: tzinfo) -> Sleep:
    zone = next((stretch.zone for stretch in run if stretch.zone), zone)
    if asleep := _of(run, Stage.ASLEEP, Stage.CORE, Stage.DEEP, Stage.REM):
        run = _without_scraps(run, *_span(asleep))
    start, end = _span(run)
    bed = _of(run, Stage.IN_BED)
    values = stage_measures(run)
    if bed and (not asleep or _holds(bed, asleep)):
        values["in_bed_minutes"] = _minutes(stretch[:2] for stretch in run)
        if asleep and _span(asleep)[0] > start:
            values["sleep_latency_minutes"] = (_span(asleep)[0] - start) / 60
    return Sleep(datetime.fromtimestamp(start, zone), datetime.fromtimestamp(end, zone), values, device)


def _without_scraps(run: list[StageRecord], onset: int, woke: int) -> list[StageRecord]:
    """A phone writes time in bed whenever it lies still in the hours of its schedule, on the sofa too."""
    spans = _union(stretch[:2] for stretch in run)
    before = _reach([(onset - end, onset - start) for start, end in reversed(spans) if start < onset])
    beyond = _reach([(start - woke, end - woke) for start, end in spans if end > woke])
    return [stretch for stretch in run if stretch.end > onset - before and stretch.start < woke + beyond]


def _reach(spans: list[Seconds]) -> int:
    """How far from the sleep its time in bed goes on, with no long gap and at least half of it recorded."""
    reach = edge = covered = 0
    for near, far in spans:
        if near - edge > SCRAP_GAP_SECONDS:
            break
        edge, covered = far, covered + far - max(near, 0)
        if 2 * covered >= far:
            reach = far
    return reach


def stage_measures(run: list[StageRecord]) -> dict[str, float]:
    if not (asleep := _of(run, Stage.ASLEEP, Stage.CORE, Stage.DEEP, Stage.REM)):
        return {}
    first, last = _span(asleep)
    clipped = ((max(s.start, first), min(s.end, last)) for s in _of(run, Stage.AWAKE))
    awake = _union((start, end) for start, end in clipped if start < end)

    def less_awake(stretches: list[StageRecord]) -> float:
        return _minutes([*awake, *(stretch[:2] for stretch in stretches)]) - _minutes(awake)

    values = {"sleep_minutes": less_awake(asleep)}
    staged = bool(_of(run, Stage.CORE, Stage.DEEP, Stage.REM))
    if staged:
        values["deep_minutes"] = less_awake(_of(run, Stage.DEEP))
        values["rem_minutes"] = less_awake(_of(run, Stage.REM))
    if staged or awake:
        values |= {"awake_minutes": _minutes(awake), "awakenings": len(awake)}
    return values


def _of(run: list[StageRecord], *stages: Stage) -> list[StageRecord]:
    return [stretch for stretch in run if stretch.stage in stages]


def _span(run: list[StageRecord]) -> Seconds:
    return min(stretch.start for stretch in run), max(stretch.end for stretch in run)


def _union(spans: Iterable[Seconds]) -> list[Seconds]:
    joined: list[Seconds] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _minutes(spans: Iterable[Seconds]) -> float:
    return sum(end - start for start, end in _union(spans)) / 60
