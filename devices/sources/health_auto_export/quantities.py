"""Points of `qty`. A point has no length: grouped by day, it is only stamped at midnight."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import NamedTuple

from devices.events import MEAL, Daily, Event, Reading
from devices.metrics import COUNTED
from devices.reading.entries import JsonObject, each
from devices.reading.source import Context
from devices.records import DAY
from devices.sources.apple_health.fields import UNITS
from devices.sources.apple_health.samples import CONSUMED, MEAL_KCAL, METRIC_OF
from devices.sources.health_auto_export.points import device_of, factor, local_time, preference

# The app's names for Apple's types. Its help pages, its server and its versions differ.
TYPES = {
    "step_count": "StepCount",
    "flights_climbed": "FlightsClimbed",
    "resting_heart_rate": "RestingHeartRate",
    "heart_rate_variability": "HeartRateVariabilitySDNN",
    "weight_body_mass": "BodyMass",
    "weight_&_body_mass": "BodyMass",
    "dietary_caffeine": "DietaryCaffeine",
    "caffeine": "DietaryCaffeine",
    "number_of_alcoholic_beverages": "NumberOfAlcoholicBeverages",
    "alcohol_consumption": "NumberOfAlcoholicBeverages",
    "dietary_energy": "DietaryEnergyConsumed",
}
HOURS_TO_TELL = 6  # this many counts, all on the hour, are grouped by hour


class Quantity(NamedTuple):
    at: datetime
    value: float
    device: str


def read_quantities(title: str, points: list[JsonObject], unit: str, context: Context) -> Iterator[Event]:
    def sample(point: JsonObject) -> Iterator[Quantity]:
        value = float(point[_spelt(point, "qty", "bpm", "Avg")]) * factor(unit, UNITS[TYPES[title]])
        at = point[_spelt(point, "date", "start", "startDate")]
        yield Quantity(local_time(at, context.timezone), value, device_of(point))

    name, samples = METRIC_OF[TYPES[title]], each(title, points, sample, context.report)
    by_day = bool(samples) and all(sample.at.time() == time() for sample in samples)
    if name in COUNTED:
        yield from _counts(name, samples, by_day)
    elif name == "resting_hr":  # of a calendar day, whose night Cairn dates the day before
        yield from (Daily(at.date() - timedelta(days=1), {name: value}) for at, value, _ in samples)
    elif by_day and name in ("hrv_ms", MEAL):
        context.report.note(
            "Grouped by day, the night's HRV and the times of meals are lost. Group by minute."
        )
    elif name in CONSUMED:
        yield from _consumed(name, samples)
    else:
        yield from (Reading(name, at, value) for at, value, _ in samples)


def _spelt(point: JsonObject, *names: str) -> str:
    """The app's versions name a field differently."""
    return next((name for name in names if name in point), names[0])


def _counts(name: str, samples: list[Quantity], by_day: bool) -> Iterator[Reading]:
    """With its length, the count of a day or an hour gives way if its minutes come later."""
    minutes = _by_minute(samples)
    by_hour = len(minutes) >= HOURS_TO_TELL and not any(at.minute for at in minutes)
    seconds = DAY if by_day else 3600 if by_hour else 0
    return (Reading(name, at, value, seconds=seconds) for at, value in minutes.items())


def _consumed(name: str, samples: list[Quantity]) -> Iterator[Event]:
    """A food diary that keeps only totals stamps them all at midnight, however the export is grouped."""
    timed = {sample.device for sample in samples if sample.at.time() != time()}
    for at, value in _by_minute([sample for sample in samples if sample.device in timed]).items():
        if name != MEAL or (value >= MEAL_KCAL and at.time() != time()):
            yield Reading(name, at, 1 if name == MEAL else value)
    if name != MEAL:
        for at, value in _by_minute([sample for sample in samples if sample.device not in timed]).items():
            yield Daily(at.date(), {name: value})


def _by_minute(samples: list[Quantity]) -> dict[datetime, float]:
    """Fractions add up within a minute. Where two devices have the minute, the better one counts."""
    minutes: defaultdict[int, defaultdict[str, list[Quantity]]] = defaultdict(lambda: defaultdict(list))
    for sample in {(s.at.timestamp(), s.value, s.device): s for s in samples}.values():
        minutes[int(sample.at.timestamp()) // 60][sample.device].append(sample)
    best = (devices[min(devices, key=preference)] for devices in minutes.values())
    return {_minute_of(found[0].at): sum(sample.value for sample in found) for found in best}


def _minute_of(at: datetime) -> datetime:
    """With a fixed offset, or the two 02:30s of the night when the clocks go back would be equal."""
    return datetime.fromisoformat(at.isoformat(timespec="minutes"))
