"""Sleep comes as one point for each stretch, or summarised as one for each night."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime

from devices.clocks import minutes_between
from devices.events import Sleep
from devices.reading.entries import BadEntry, JsonObject, each
from devices.reading.source import Context
from devices.reading.stages import BREAK_SECONDS, Stage, StageRecord, sessions
from devices.sources.apple_health.fields import MINUTES
from devices.sources.health_auto_export.points import device_of, factor, local_time
from devices.sources.health_auto_export.stages import stage_named

# With less of the night than this in stages, the watch stopped and another source went on.
ENOUGH_STAGED = 0.6
SCRAPS_MINUTES = 60

Stretches = Mapping[str, list[StageRecord]]  # by device
Complete = Callable[[Stretches], Stretches]  # adds what else is known of the same nights


def read_sleep(
    points: Iterable[JsonObject], unit: str, context: Context, complete: Complete
) -> Iterator[Sleep]:
    stretches: defaultdict[str, list[StageRecord]] = defaultdict(list)
    unknown: defaultdict[str, list[int]] = defaultdict(list)  # the edges of stretches of an unknown stage

    def read(point: JsonObject) -> Iterator[Sleep]:
        if "startDate" not in point and not {"start", "value"} <= point.keys():
            yield from _summary(point, factor(unit or "hr", MINUTES), context)
            return
        edges = ("startDate", "endDate") if "startDate" in point else ("start", "end")
        start, end = (local_time(point[edge], context.timezone) for edge in edges)
        if not (stage := stage_named(point["value"])):
            unknown[device_of(point)] += int(start.timestamp()), int(end.timestamp())
            raise BadEntry(
                f"Left out a night with the stage {point['value'][:30]!r}, which Cairn does not know. "
                "Set the app to summarise sleep"
            )
        stretches[device_of(point)].append(
            StageRecord(int(start.timestamp()), int(end.timestamp()), stage, start.tzinfo)
        )

    yield from each("sleep_analysis", points, read, context.report)
    sent = sorted(stretch.start for found in stretches.values() for stretch in found)
    unsure = {device: sorted(edges) for device, edges in unknown.items()}
    # "REM" is the same in most languages, and alone it would pass for a very short night.
    whole = complete({device: found for device, found in stretches.items() if device not in unsure})
    known = {**stretches, **whole}
    for sleep in sessions(known, context.timezone):
        if not _holds_any(sleep, sent) or _holds_any(sleep, unsure.get(sleep.device, []), BREAK_SECONDS):
            continue
        if sleep.start.timestamp() == sent[0] and _opens_midway(sleep, known.get(sleep.device, [])):
            context.report.note("The first night was left out, since its start was not sent.")
        else:
            yield sleep


def _opens_midway(sleep: Sleep, stretches: list[StageRecord]) -> bool:
    """The window opens at midnight and may drop the stretch that lay across it. No night opens in deep or
    REM sleep. One that starts on the stroke of midnight is left to merging.
    """
    start = sleep.start
    if start.hour or not (start.minute or start.second):
        return False
    opening = {stretch.stage for stretch in stretches if stretch.start == start.timestamp()}
    return bool(opening) and opening <= {Stage.DEEP, Stage.REM}


def _holds_any(sleep: Sleep, moments: list[int], margin: int = 0) -> bool:
    first, last = sleep.start.timestamp() - margin, sleep.end.timestamp() + margin
    return bisect_left(moments, first) < bisect_right(moments, last)


def _summary(point: JsonObject, to_minutes: float, context: Context) -> Iterator[Sleep]:
    def minutes(name: str) -> float:
        return float(point.get(name) or 0) * to_minutes

    def span(*edges: str) -> list[datetime]:
        return [local_time(point[edge], context.timezone) for edge in edges]

    edges = ("start", "end") if "start" in point and "sleepStart" not in point else ("sleepStart", "sleepEnd")
    slept = any(map(minutes, ("core", "deep", "rem", "asleep", "totalSleep")))
    sleep = span(*edges) if slept else []
    has_bed_times = minutes("inBed") and point.get("inBedStart") and point.get("inBedEnd")
    bed = span("inBedStart", "inBedEnd") if has_bed_times else []
    if not (times := sleep + bed):
        return
    values = _measures(minutes, minutes_between(*sleep), "|" in (point.get("source") or "")) if sleep else {}
    start, end, in_bed = min(times), max(times), minutes("inBed")
    if sleep and bed and _are_scraps(in_bed, minutes_between(*sleep), minutes_between(start, end)):
        yield Sleep(sleep[0], sleep[1], values, device_of(point))
        return
    if sleep and sleep[0] > start:
        values["sleep_latency_minutes"] = minutes_between(start, sleep[0])
    # The figure may be two sources' times added up, or only the sum of the stages. Then the times decide.
    length, asleep = minutes_between(start, end), values.get("sleep_minutes", 0)
    needed = asleep + minutes("awake") + values.get("sleep_latency_minutes", 0)
    only_sleep = abs(in_bed - asleep) < 1 and length > in_bed + 1
    if in_bed and needed - 1 <= in_bed <= length * (1 if bed else 1.5) and not only_sleep:
        values["in_bed_minutes"] = in_bed
    elif bed:
        values["in_bed_minutes"] = length
    yield Sleep(start, end, values, device_of(point))


def _are_scraps(in_bed: float, sleep: float, whole: float) -> bool:
    """Whether the times in bed reach far from the sleep, with little recorded between them and it."""
    around = whole - sleep
    return around > SCRAPS_MINUTES and in_bed - sleep < around / 2


def _measures(minutes: Callable[[str], float], length: float, many_sources: bool) -> dict[str, float]:
    """`asleep` is sleep of no stage: another part of the night, or another account of the same hours."""
    staged, unstaged = minutes("core") + minutes("deep") + minutes("rem"), minutes("asleep")
    total = minutes("totalSleep") or staged + unstaged
    if not staged:
        return {"sleep_minutes": unstaged or total}
    is_one_account = not many_sources and staged <= total <= length - minutes("awake") + 1
    asleep = (
        total if is_one_account else staged if staged >= ENOUGH_STAGED * min(unstaged, length) else unstaged
    )
    stages = ("deep", "rem", "awake") if staged >= ENOUGH_STAGED * asleep else ()
    return {"sleep_minutes": asleep} | {f"{stage}_minutes": minutes(stage) for stage in stages}
