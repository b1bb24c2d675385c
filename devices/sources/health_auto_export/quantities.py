"""Points of `qty`. A point has no length: grouped by day, it is only stamped at midnight."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from devices.events import MEAL, Daily, Event, Readings
from devices.metrics import COUNTED
from devices.reading.entries import BATCHES_IN_MEMORY, JsonObject, in_batches
from devices.reading.source import Context
from devices.reading.spool import Spool
from devices.reading.stamps import moments_and_offsets, stamp
from devices.records import DAY, date_at, grouped
from devices.sources.apple_health.fields import UNITS
from devices.sources.apple_health.samples import CONSUMED, MEAL_KCAL, METRIC_OF
from devices.sources.health_auto_export.points import device_of, factor, preference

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
STRETCH = 16 * DAY  # of samples that are worked on at once

# A row for each sample. It is a `Point`, but for the device's number in place of the length.
Samples = NDArray[np.float64]
AT, DEVICE, VALUE, OFFSET = range(4)


def read_quantities(title: str, points: Iterable[JsonObject], unit: str, context: Context) -> Iterator[Event]:
    numbers: defaultdict[str, int] = defaultdict(lambda: len(numbers))  # of the devices

    def read(batch: list[JsonObject]) -> Samples:
        values = list(map(float, _field(batch, "qty", "bpm", "Avg")))
        scale, texts = factor(unit, UNITS[TYPES[title]]), _field(batch, "date", "start", "startDate")
        at, offsets = moments_and_offsets([stamp(text, context.timezone) for text in texts])
        devices = [numbers[device_of(point)] for point in batch]
        return np.column_stack((at, devices, [value * scale for value in values], offsets))

    stretches: Spool[int, Samples] = Spool(BATCHES_IN_MEMORY)
    timed: set[float] = set()  # the devices that have a sample at any time but midnight
    for samples in in_batches(title, points, read, context.report):
        timed.update(np.unique(samples[_clocks(samples) % DAY > 0, DEVICE]))
        for stretch, rows in grouped(samples, _clocks(samples) // STRETCH):
            stretches.add(stretch, rows)
    name, by_day = METRIC_OF[TYPES[title]], bool(list(stretches)) and not timed
    ranks = np.argsort([numbers[device] for device in sorted(numbers, key=preference)])
    parts = (np.concatenate(list(stretches[stretch])) for stretch in sorted(stretches))
    if name in COUNTED:
        yield from _counts(name, (_by_minute(part, ranks) for part in parts), by_day)
    elif name == "resting_hr":  # of a calendar day, whose night Cairn dates the day before
        yield from (daily for part in parts for daily in _dailies(name, part, days_before=1))
    elif by_day and name in ("hrv_ms", MEAL):
        context.report.note(
            "Grouped by day, the night's HRV and the times of meals are lost. Group by minute."
        )
    elif name in CONSUMED:
        yield from (event for part in parts for event in _consumed(name, part, timed, ranks))
    else:
        yield from (_readings(name, part) for part in parts)


def _field(points: list[JsonObject], *names: str) -> list[Any]:
    """The app's versions name a field differently."""
    usual = names[0]
    return [
        point[usual if usual in point else next((name for name in names if name in point), usual)]
        for point in points
    ]


def _counts(name: str, parts: Iterator[Samples], by_day: bool) -> Iterator[Readings]:
    """With its length, the count of a day or an hour gives way if its minutes come later."""
    first, on_the_hour = [], True
    while on_the_hour and (minutes := next(parts, None)) is not None:
        first.append(minutes)
        on_the_hour = not (_clocks(minutes) % 3600).any()
    by_hour = on_the_hour and sum(map(len, first)) >= HOURS_TO_TELL
    seconds = DAY if by_day else 3600 if by_hour else 0
    return (_readings(name, minutes, seconds) for minutes in chain(first, parts))


def _consumed(name: str, samples: Samples, timed: set[float], ranks: NDArray[np.intp]) -> Iterator[Event]:
    """A food diary that keeps only totals stamps them all at midnight, however the export is grouped."""
    is_timed = np.isin(samples[:, DEVICE], list(timed))
    minutes = _by_minute(samples[is_timed], ranks)
    if name == MEAL:
        meals = minutes[(minutes[:, VALUE] >= MEAL_KCAL) & (_clocks(minutes) % DAY > 0)]
        meals[:, VALUE] = 1
        yield _readings(MEAL, meals)
    else:
        yield _readings(name, minutes)
        yield from _dailies(name, _by_minute(samples[~is_timed], ranks))


def _by_minute(samples: Samples, ranks: NDArray[np.intp]) -> Samples:
    """Fractions add up within a minute. Where two devices have the minute, the better one counts."""
    order = np.lexsort(samples[:, :OFFSET].T)
    repeats = (samples[order[1:], :OFFSET] == samples[order[:-1], :OFFSET]).all(axis=1)
    samples = np.delete(samples, order[1:][repeats], axis=0)
    starts, minute = np.unique(samples[:, AT] // 60 * 60, return_inverse=True)
    rank, best = ranks[samples[:, DEVICE].astype(int)], np.full(len(starts), len(ranks))
    np.minimum.at(best, minute, rank)
    counts = rank == best[minute]
    samples, minute = samples[counts], minute[counts]
    minutes: Samples = samples[np.unique(minute, return_index=True)[1]]
    minutes[:, AT], minutes[:, VALUE] = starts, np.bincount(minute, samples[:, VALUE])
    return minutes


def _readings(name: str, samples: Samples, seconds: int = 0) -> Readings:
    at, _, values, offsets = samples.T
    return Readings(name, np.column_stack((np.floor(at), np.full(len(at), seconds), values, offsets)))


def _dailies(name: str, samples: Samples, days_before: int = 0) -> Iterator[Daily]:
    for clock, value in zip(_clocks(samples).tolist(), samples[:, VALUE].tolist(), strict=True):
        yield Daily(date_at(int(clock) - days_before * DAY), {name: value})


def _clocks(samples: Samples) -> NDArray[np.float64]:
    return samples[:, AT] + samples[:, OFFSET]
