"""What a source reads from a file. Values are keyed by metric name, in the units of `devices.metrics`.

Every datetime is aware and in the zone (or offset) where the member was, so its clock time is the one that
they saw. `device` tells apart the things that record within one source, such as a phone and a watch.

Unknown is not zero, so a day with no Workout has no `exercise_minutes`. A reader that knows that the device
was worn says so with `Daily(date, {"exercise_minutes": 0})`, or the same for `nap_minutes`; `none_recorded`
makes these. Such a zero gives way to any workout or nap, from any source.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime

import numpy as np
from numpy.typing import NDArray

MEAL = "meal"  # a Reading of this marks the time of a meal; its value is 1
TOTAL_SECONDS = 6 * 3600  # a Reading over this long is an app's total for the day, not a timed sample

# Within a source, a `device` whose name starts with one of these wins in this order, and the rest follow.
# SYNCED is a vendor's API, which outranks that vendor's files, so that an edit made there wins.
BY_HAND, SYNCED, WATCH, PHONE = DEVICE_ORDER = ("hand:", "synced:", "watch:", "phone:")
RATING = "effort:"  # a Workout whose `device` starts so is no workout, but the member's rating of one

# What a workout may also hold, and the least and most that is possible.
WORKOUT_FACTS = {"metres": (0, 1_500_000), "heart_rate": (25, 240), "load": (0, 5000), "effort": (1, 10)}


@dataclass(frozen=True, slots=True)
class Sleep:
    """One session. Merging decides whether it is a night, a fragment of one or a nap, and gives it its date.

    `values` may also hold what the vendor files with the session about the day before it (tags, steps).
    """

    start: datetime
    end: datetime
    values: dict[str, float] = field(default_factory=dict)
    device: str = ""


@dataclass(frozen=True, slots=True)
class Workout:
    start: datetime
    end: datetime
    minutes: float  # active time, which can be far less than end - start
    sport: str = ""
    device: str = ""
    metres: float | None = None
    heart_rate: float | None = None  # the mean, in bpm
    load: float | None = None  # on the source's own scale, so never to be added to another source's
    effort: float | None = None  # as felt, from 1 to 10

    @property
    def facts(self) -> dict[str, float]:
        return {name: value for name in WORKOUT_FACTS if (value := getattr(self, name)) is not None}


@dataclass(frozen=True, slots=True)
class Reading:
    """A value at a moment: a minute's steps, a coffee, a weighing, a room temperature, or a MEAL."""

    metric: str
    at: datetime
    value: float
    device: str = ""
    seconds: int = 0  # for a count over a stretch of time that starts at `at`


@dataclass(frozen=True, slots=True, eq=False)
class Readings:
    """Many of one metric and device at once, where there may be millions."""

    metric: str
    points: NDArray[np.float64]  # a row for each, with the fields of `records.Point`
    device: str = ""


@dataclass(frozen=True, slots=True)
class Daily:
    """Totals for one of Cairn's dates: a waking day and the night that follows it."""

    date: date
    values: dict[str, float]
    device: str = ""


Event = Sleep | Workout | Reading | Readings | Daily


def none_recorded(metric: str, worn: Iterable[date], recorded: Collection[date]) -> Iterator[Daily]:
    """Zeros for the days on which the device was worn, from the first date that it `recorded` to the last.

    Outside that stretch the member may not have used the feature, or the export may lack its file.
    """
    if recorded:
        first, last = min(recorded), max(recorded)
        yield from (Daily(day, {metric: 0}) for day in worn if first <= day <= last)
