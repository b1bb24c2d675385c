"""A row for each session, a file with the stages of some, and one with the scores of broken nights."""

from collections.abc import Iterable, Iterator
from datetime import UTC

from devices.events import PHONE, WATCH, Sleep
from devices.reading.row_events import Moments, spans
from devices.reading.stages import Stage, StagesBySleep, stage_measures
from devices.reading.table import Table, by_row

STAGES = {40001: Stage.AWAKE, 40002: Stage.CORE, 40003: Stage.DEEP, 40004: Stage.REM}
SCORE, EFFICIENCY, TIMES = "sleep_quality_pct", "sleep_efficiency_pct", ("start_time", "end_time")
NAMES = {SCORE: "sleep_score", EFFICIENCY: "efficiency", "rem_minutes": "total_rem_duration"}
COVERED = 0.9  # stages that fill less of a session than this are only some of its stages


def local_times(table: Table, name: str) -> Moments:
    return table.column(name).utc_moments(table.column("time_offset").texts)


def read_sleeps(sleeps: Iterable[Table], staged: Iterable[Table], joined: Iterable[Table]) -> Iterator[Sleep]:
    """`sleep_latency` is left out: it lies before the session, so the bedtime does not hold it."""
    stages = StagesBySleep()
    scores: dict[str, dict[str, float]] = {}
    for table in staged:
        times = (table.column(name).moments(UTC) for name in TIMES)
        codes = table.column("stage").numbers(high=1e6)
        for sleep, start, end, code in zip(table.column("sleep_id").texts, *times, codes, strict=True):
            if sleep and start and end and code in STAGES:
                stages.add(sleep, int(start.timestamp()), int(end.timestamp()), STAGES[code])
    for table in joined:
        found = zip(table.column("datauuid").texts, table.column("sleep_score").values(SCORE), strict=True)
        scores |= {night: {SCORE: score} for night, score in found if night and score}
    for table in sleeps:
        columns = {name: table.column(NAMES[name]).values(name, zero_is_missing=True) for name in NAMES}
        rows = list(by_row(**columns))
        ids, nights, zone = table.column("datauuid").texts, table.column("combined_id").texts, table.zone
        for index, start, end in spans(table, *(local_times(table, name) for name in TIMES)):
            first, last = int(start.timestamp()), int(end.timestamp())
            values = rows[index] | scores.get(nights[index], {}) | {"in_bed_minutes": (last - first) / 60}
            if EFFICIENCY in values:
                values["sleep_minutes"] = values["in_bed_minutes"] * values[EFFICIENCY] / 100
            run = stages.within(ids[index], first, last)
            if sum(stage.end - stage.start for stage in run) >= COVERED * (last - first):
                values |= stage_measures(run)
            # A row has one offset for both ends. The member's zone knows the other, if they were at home.
            if start.utcoffset() in (start.astimezone(zone).utcoffset(), end.astimezone(zone).utcoffset()):
                start, end = start.astimezone(zone), end.astimezone(zone)
            # The phone's guess at a night can lie over the watch's record of it.
            yield Sleep(start, end, values, WATCH if "sleep_minutes" in values else PHONE)
