"""Sleep comes as one point for each stretch, or summarised as one for each night."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime

from devices.clocks import minutes_between
from devices.events import Sleep
from devices.reading.entries import BadEntry, JsonObject, each
from devices.reading.source import Context
from devices.sources.apple_health.fields import MINUTES
from devices.sources.apple_health.sleep import BREAK_SECONDS, Stage, StageRecord, sessions
from devices.sources.health_auto_export.points import device_of, factor, local_time

# The app writes a stage in the phone's language.
_NAMES = {
    Stage.IN_BED: ("in bed", "inbed", "im bett", "au lit", "en la cama", "a letto", "na cama"),
    Stage.AWAKE: ("awake", "wach", "éveillé", "despierto", "sveglio", "acordado", "wakker"),
    Stage.ASLEEP: ("asleep", "unspecified", "endormi", "dormido", "addormentato", "dormindo", "slapend"),
    Stage.CORE: ("core", "kern", "léger", "principal", "essenziale"),
    Stage.DEEP: ("deep", "tief", "profond", "profundo", "profondo", "diep"),
    Stage.REM: ("rem", "paradoxal"),
}
STAGES = {name: stage for stage, names in _NAMES.items() for name in names}
# With less of the night than this in stages, the watch stopped and another source went on.
ENOUGH_STAGED = 0.6

Stretches = Mapping[str, list[StageRecord]]  # by device
Complete = Callable[[Stretches], Stretches]  # adds what else is known of the same nights


def read_sleep(points: list[JsonObject], unit: str, context: Context, complete: Complete) -> Iterator[Sleep]:
    stretches: defaultdict[str, list[StageRecord]] = defaultdict(list)
    unknown: list[int] = []  # the edges of stretches whose stage is not known

    def read(point: JsonObject) -> Iterator[Sleep]:
        if "startDate" not in point:
            yield from _summary(point, factor(unit or "hr", MINUTES), context)
            return
        start, end = (local_time(point[edge], context.timezone) for edge in ("startDate", "endDate"))
        if not (stage := STAGES.get(point["value"].strip().casefold())):
            unknown.extend((int(start.timestamp()), int(end.timestamp())))
            raise BadEntry(
                f"Left out a night with the stage {point['value'][:30]!r}, which Cairn does not know. "
                "Set the app to summarise sleep"
            )
        stretches[device_of(point)].append(
            StageRecord(int(start.timestamp()), int(end.timestamp()), stage, start.tzinfo)
        )

    yield from each("sleep_analysis", points, read, context.report)
    sent = sorted(stretch.start for found in stretches.values() for stretch in found)
    unknown.sort()
    # "REM" is the same in most languages, and alone it would pass for a very short night.
    for sleep in sessions(dict(stretches if unknown else complete(stretches)), context.timezone):
        if _holds_any(sleep, sent) and not _holds_any(sleep, unknown, BREAK_SECONDS):
            yield sleep


def _holds_any(sleep: Sleep, moments: list[int], margin: int = 0) -> bool:
    first, last = sleep.start.timestamp() - margin, sleep.end.timestamp() + margin
    return bisect_left(moments, first) < bisect_right(moments, last)


def _summary(point: JsonObject, to_minutes: float, context: Context) -> Iterator[Sleep]:
    def minutes(name: str) -> float:
        return float(point.get(name) or 0) * to_minutes

    def span(*edges: str) -> list[datetime]:
        return [local_time(point[edge], context.timezone) for edge in edges]

    slept = any(map(minutes, ("core", "deep", "rem", "asleep", "totalSleep")))
    sleep = span("sleepStart", "sleepEnd") if slept else []
    has_bed_times = minutes("inBed") and point.get("inBedStart") and point.get("inBedEnd")
    if not (times := sleep + (span("inBedStart", "inBedEnd") if has_bed_times else [])):
        return
    start, end = min(times), max(times)
    values = _measures(minutes, minutes_between(*sleep), "|" in (point.get("source") or "")) if sleep else {}
    if sleep and sleep[0] > start:
        values["sleep_latency_minutes"] = minutes_between(start, sleep[0])
    # Two sources' times in bed are added up, so the figure stands only where the times allow it.
    longest = minutes_between(start, end) * (1 if has_bed_times else 1.5)
    if 0 < minutes("inBed") <= longest and minutes("inBed") >= values.get("sleep_minutes", 0):
        values["in_bed_minutes"] = minutes("inBed")
    elif has_bed_times:
        values["in_bed_minutes"] = longest
    yield Sleep(start, end, values, device_of(point))


def _measures(minutes: Callable[[str], float], length: float, many_sources: bool) -> dict[str, float]:
    """`asleep` is sleep of no stage: another part of the night, or another account of the same hours."""
    staged, unstaged = minutes("core") + minutes("deep") + minutes("rem"), min(minutes("asleep"), length)
    total = minutes("totalSleep") or staged + unstaged
    if not staged:
        return {"sleep_minutes": unstaged or min(total, length)}
    is_one_account = not many_sources and staged <= total <= length - minutes("awake") + 1
    asleep = total if is_one_account else staged if staged >= ENOUGH_STAGED * unstaged else unstaged
    stages = ("deep", "rem", "awake") if staged >= ENOUGH_STAGED * asleep else ()
    return {"sleep_minutes": min(asleep, length)} | {f"{stage}_minutes": minutes(stage) for stage in stages}
