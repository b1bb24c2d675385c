"""A row for each session, and another file with the stages of some of them."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC

from devices.clocks import minutes_between
from devices.events import PHONE, WATCH, Sleep
from devices.reading.row_events import spans
from devices.reading.stages import Stage, StageRecord, stage_measures
from devices.reading.table import Table, by_row
from devices.sources.samsung_health.files import across_a_clock_change, column, local_times

STAGES = {40001: Stage.AWAKE, 40002: Stage.CORE, 40003: Stage.DEEP, 40004: Stage.REM}
COVERED = 0.9  # stages that fill less of a session than this are only some of its stages
Stages = dict[str, "array[int]"]  # by session: the start, end and code of each, flat, to keep them small


def read_stages(tables: Iterable[Table]) -> Stages:
    stages: Stages = defaultdict(lambda: array("q"))
    for table in tables:
        starts, ends = (column(table, name).moments(UTC) for name in ("start_time", "end_time"))
        codes = column(table, "stage").numbers(high=10**6)
        for sleep, start, end, code in zip(column(table, "sleep_id").texts, starts, ends, codes, strict=True):
            if sleep and start and end and code in STAGES:
                stages[sleep].extend((int(start.timestamp()), int(end.timestamp()), int(code or 0)))
    return stages


def read_sleeps(table: Table, stages: Stages) -> Iterator[Sleep]:
    """`sleep_latency` is left out: it lies before the session, so the bedtime does not hold it."""
    names = {"sleep_quality_pct": "sleep_score", "sleep_efficiency_pct": "efficiency"}
    names |= {"rem_minutes": "total_rem_duration"}
    rows = list(
        by_row(**{m: column(table, name).values(m, zero_is_missing=True) for m, name in names.items()})
    )
    ids = column(table, "datauuid").texts
    for index, start, end in spans(table, local_times(table, "start_time"), local_times(table, "end_time")):
        session = minutes_between(start, end)
        values = rows[index] | {"in_bed_minutes": session}
        if "sleep_efficiency_pct" in values:
            values["sleep_minutes"] = session * values["sleep_efficiency_pct"] / 100
        values |= _measured(stages.get(ids[index], ()), int(start.timestamp()), int(end.timestamp()))
        # The phone's guess at a night can lie over the watch's record of it.
        device = WATCH if "sleep_minutes" in values else PHONE
        yield Sleep(*across_a_clock_change(start, end, table.origin.context.timezone), values, device)


def _measured(flat: Iterable[int], start: int, end: int) -> dict[str, float]:
    """A session whose times were edited keeps the stages outside them."""
    run = [
        StageRecord(max(first, start), min(last, end), STAGES[code], None)
        for first, last, code in set(zip(*[iter(flat)] * 3, strict=True))
        if max(first, start) < min(last, end)
    ]
    return stage_measures(run) if sum(s.end - s.start for s in run) >= COVERED * (end - start) else {}
