"""A sensor's history as evenly spaced readings. It lists only changes, so their plain mean would be wrong."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from devices.events import Reading
from devices.reading.entries import JsonObject
from devices.reading.report import Report

EVERY_SECONDS = 300
_TO_STORED: dict[tuple[str, str], Callable[[float], float]] = {
    ("bedroom_temp_c", "°C"): float,
    ("bedroom_temp_c", "°F"): lambda degrees: (degrees - 32) / 1.8,
    ("bedroom_temp_c", "K"): lambda kelvin: kelvin - 273.15,
    ("bedroom_humidity_pct", "%"): float,
}


def sampled(
    metric: str, history: Sequence[JsonObject], start: datetime, end: datetime, device: str, report: Report
) -> Iterator[Reading]:
    """On the clock of `start`. While the sensor was unavailable there are none."""
    changes = sorted(
        ((datetime.fromisoformat(state["last_updated"]).timestamp(), state) for state in history),
        key=lambda change: change[0],
    )
    times = [at for at, _ in changes]
    # A sensor that has died can keep its last state. A live one's readings come with its next change.
    if not times or times[-1] <= start.timestamp():
        return
    for at in range(int(start.timestamp()), int(end.timestamp()), EVERY_SECONDS):
        so_far = bisect_right(times, at)
        if so_far and math.isfinite(value := _value(metric, changes[so_far - 1][1], report)):
            yield Reading(metric, datetime.fromtimestamp(at, start.tzinfo), value, device)


def _value(metric: str, state: JsonObject, report: Report) -> float:
    try:
        number = float(state["state"])
    except ValueError:
        return math.nan
    if convert := _TO_STORED.get((metric, state["attributes"].get("unit_of_measurement"))):
        return convert(number)
    report.note("Readings with no unit, or with one that Cairn does not know, were left out.")
    return math.nan
