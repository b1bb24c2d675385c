"""The one list of metrics. A new metric is one new entry, with no migration.

`metric` also answers for a member's tags and for the practice's own measures.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Any

from accounts.kinds import NOTHING, Kind
from devices.own_measures import OwnMeasure, is_own, own_measure, own_measures

TAG_PREFIX = "tag:"
TAG_LENGTH = 60
NIGHT_SHIFT = "tag:night_shift"
PERIOD, CONTRACEPTION = "period", "hormonal_contraception"
RUNNING, CYCLING, WALKING = DISTANCES = ("running_km", "cycling_km", "walking_km")
EATEN = "eaten_kcal"  # not "calories", which in most exports are those burned
# How a tag begins that would give the cycle away. Python and PostgreSQL both read this pattern.
CYCLE_TAG = (
    r"((on_)?(my_)?periode?(?![a-z])|règles|([a-z0-9]+_)*"
    r"(men?stru|menses|pms|pmdd|luteal|follicular|ovulat|contracepti|birth_control))"
)


class Unit(Enum):
    """The unit in which a value is stored. `devices.units` shows it in the member's own."""

    COUNT = ""
    MINUTES = "min"
    CLOCK = "clock"  # minutes after local midnight, from 0 up to 1440
    PERCENT = "%"
    MG = "mg"
    KCAL = "kcal"
    KG = "kg"
    KM = "km"
    CELSIUS = "°C"
    BPM = "bpm"
    MS = "ms"
    SCALE = "points"
    YES_NO = "yes/no"


class Combine(Enum):
    """How one source's timed events, or the fragments of a night, give the day's value."""

    SUM = auto()
    MEAN = auto()
    NIGHT_MEAN = auto()  # the mean of what was measured during the night
    DERIVED = auto()  # worked out from the times of events by `devices.merging`


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    unit: Unit
    low: float  # a value outside low..high is impossible, and is skipped on import
    high: float
    kind: Kind
    combine: Combine = Combine.SUM
    night: bool = False  # measured in the night that follows the date, so its weekend is Friday and Saturday
    decimals: int = 0  # shown on pages
    noun: str = ""  # what a count counts
    also_from: Kind = NOTHING  # other kinds of data that go into it
    own: OwnMeasure | None = None  # where the practice has defined it

    @cached_property
    def needs(self) -> Kind:
        """What a member must share for it to be shown or analysed."""
        return self.kind | self.also_from

    def allows(self, value: float) -> bool:
        return self.low <= value <= self.high


U, K, C = Unit, Kind, Combine
_FROM_BEDTIME: dict[str, Any] = {"combine": C.DERIVED, "also_from": K.SLEEP}
_ALL = (
    Metric("steps", "Steps", U.COUNT, 0, 150_000, K.ACTIVITY, noun="steps"),
    Metric("steps_morning", "Morning steps", U.COUNT, 0, 100_000, K.ACTIVITY, C.DERIVED, noun="steps"),
    Metric("steps_afternoon", "Afternoon steps", U.COUNT, 0, 100_000, K.ACTIVITY, C.DERIVED, noun="steps"),
    Metric("steps_evening", "Evening steps", U.COUNT, 0, 100_000, K.ACTIVITY, C.DERIVED, noun="steps"),
    Metric("floors", "Floors climbed", U.COUNT, 0, 3000, K.ACTIVITY, noun="floors"),
    Metric("exercise_minutes", "Exercise", U.MINUTES, 0, 1440, K.ACTIVITY),
    Metric("late_exercise_minutes", "Exercise close to bed", U.MINUTES, 0, 1440, K.ACTIVITY, **_FROM_BEDTIME),
    Metric("caffeine_mg", "Caffeine", U.MG, 0, 3000, K.HABITS),
    Metric("late_caffeine_mg", "Late caffeine", U.MG, 0, 3000, K.HABITS, **_FROM_BEDTIME),
    Metric("alcohol_drinks", "Alcohol", U.COUNT, 0, 50, K.HABITS, decimals=1, noun="drinks"),
    Metric(
        "meal_to_bed_minutes", "Time from last meal to bed", U.MINUTES, 0, 1440, K.HABITS, **_FROM_BEDTIME
    ),
    Metric("screen_minutes", "Screen time", U.MINUTES, 0, 1440, K.HABITS),
    Metric("nap_minutes", "Naps", U.MINUTES, 0, 1440, K.SLEEP),
    Metric("time_awake_minutes", "Time from waking to bed", U.MINUTES, 0, 2880, K.SLEEP, C.DERIVED),
    Metric("stress", "Stress", U.SCALE, 1, 5, K.HABITS, C.MEAN, decimals=1),
    Metric("mood", "Mood", U.SCALE, 1, 5, K.HABITS, C.MEAN, decimals=1),
    Metric("weight_kg", "Weight", U.KG, 20, 400, K.BODY, C.MEAN, decimals=1),
    Metric("bedroom_temp_c", "Bedroom temperature", U.CELSIUS, -10, 45, K.ROOM, C.NIGHT_MEAN, True, 1),
    Metric("bedroom_humidity_pct", "Bedroom humidity", U.PERCENT, 0, 100, K.ROOM, C.NIGHT_MEAN, True),
    Metric("bedtime", "Bedtime", U.CLOCK, 0, 1440, K.SLEEP, C.DERIVED, True),
    Metric("wake_time", "Wake time", U.CLOCK, 0, 1440, K.SLEEP, C.DERIVED, True),
    Metric("sleep_minutes", "Time asleep", U.MINUTES, 0, 1440, K.SLEEP, C.SUM, True),
    Metric("in_bed_minutes", "Time in bed", U.MINUTES, 0, 1440, K.SLEEP, C.SUM, True),
    Metric("awake_minutes", "Time awake in the night", U.MINUTES, 0, 960, K.SLEEP, C.SUM, True),
    Metric("awakenings", "Awakenings", U.COUNT, 0, 100, K.SLEEP, C.SUM, True, 1, "awakenings"),
    Metric("sleep_latency_minutes", "Time to fall asleep", U.MINUTES, 0, 600, K.SLEEP, C.DERIVED, True),
    Metric("deep_minutes", "Deep sleep", U.MINUTES, 0, 720, K.SLEEP, C.SUM, True),
    Metric("rem_minutes", "REM sleep", U.MINUTES, 0, 720, K.SLEEP, C.SUM, True),
    Metric("sleep_efficiency_pct", "Sleep efficiency", U.PERCENT, 0, 100, K.SLEEP, C.MEAN, True),
    Metric("sleep_quality_pct", "Sleep quality", U.PERCENT, 0, 100, K.SLEEP, C.MEAN, True),
    Metric("night_rating", "How the night felt", U.SCALE, 1, 5, K.SLEEP, C.MEAN, True, 1),
    Metric("resting_hr", "Resting heart rate", U.BPM, 25, 150, K.RECOVERY, C.MEAN, True, 1),
    Metric("hrv_ms", "HRV", U.MS, 1, 400, K.RECOVERY, C.NIGHT_MEAN, True, 1),
    # A feeling is on the date on which it was felt. 5 is the most energy, and the most soreness.
    Metric("energy", "Energy", U.SCALE, 1, 5, K.HABITS, C.MEAN, decimals=1),
    Metric("soreness", "Soreness", U.SCALE, 1, 5, K.HABITS, C.MEAN, decimals=1),
    Metric("readiness", "Readiness", U.SCALE, 0, 10, K.HABITS, C.MEAN, decimals=1),
    # Minutes of training times the effort felt, from 1 to 10.
    Metric("training_load", "Training load", U.COUNT, 0, 14_400, K.ACTIVITY, noun="load points"),
    Metric(PERIOD, "Period day", U.YES_NO, 0, 1, K.CYCLE),
    # Each answer holds until the next one.
    Metric(CONTRACEPTION, "Hormonal contraception", U.YES_NO, 0, 1, K.CYCLE),
    # Of workouts, so the steps of an ordinary day are no walk.
    Metric(RUNNING, "Running distance", U.KM, 0, 350, K.ACTIVITY, decimals=1),
    Metric(CYCLING, "Cycling distance", U.KM, 0, 1000, K.ACTIVITY, decimals=1),
    Metric(WALKING, "Walking distance", U.KM, 0, 250, K.ACTIVITY, decimals=1),
    # It tells of meals, and whoever keeps their weight to themselves would keep this too.
    Metric(EATEN, "Calories eaten", U.KCAL, 1, 20_000, K.HABITS, also_from=K.BODY),
)
METRICS = {entry.name: entry for entry in _ALL}
COUNTED = frozenset({"steps", "floors"})  # counted all day by a device, so a day's total only grows
NIGHT_METRICS = frozenset({"bedtime", "sleep_minutes", "in_bed_minutes"})  # any of them shows a night
_CLOCKS = frozenset(entry.name for entry in _ALL if entry.unit is Unit.CLOCK)
_WHOLE = frozenset(entry.name for entry in _ALL if entry.noun in COUNTED)
# Some devices record only whether there was any. The amount answers that question too.
YES_NO_OF = {"alcohol_drinks": "tag:alcohol", "caffeine_mg": "tag:caffeine"}


def is_tag(name: str) -> bool:
    return name.startswith(TAG_PREFIX)


def tag_name(words: str) -> str:
    """The metric name for a tag as a person wrote it: 'Read a book ' is `tag:read_a_book`."""
    return TAG_PREFIX + re.sub(r"[\s_\-:;,.?!'\"()/]+", "_", words.casefold())[:TAG_LENGTH].strip("_")


def metric(name: str) -> Metric:
    """Look up a listed metric, one of the practice's own, or a tag. Raises KeyError for any other name."""
    return METRICS.get(name) or (_of_own(own_measure(name)) if is_own(name) else _of_tag(name))


def all_metrics() -> dict[str, Metric]:
    """Those to offer in a list: the listed ones, then the practice's own that are in use."""
    return METRICS | {name: _of_own(own) for name, own in own_measures().items() if not own.retired}


def is_yes_no(name: str) -> bool:
    return metric(name).unit is Unit.YES_NO


# An import goes round all its tags for each day, so with room for one too few it would miss every time.
@lru_cache(maxsize=2**17)
def _of_tag(name: str) -> Metric:
    if not is_tag(name):
        raise KeyError(name)
    words = re.sub(r"_(s(?=_)|(?<=n_)t(?![^_]))", r"'\1", name)  # as in Mum's visit, or can't sleep
    label = words.removeprefix(TAG_PREFIX).replace("_", " ").capitalize()
    kind = Kind.CYCLE if re.match(TAG_PREFIX + CYCLE_TAG, name) else Kind.HABITS
    return Metric(name, label, Unit.YES_NO, 0, 1, kind)


@lru_cache(maxsize=1024)
def _of_own(own: OwnMeasure) -> Metric:
    if own.yes_no:
        return Metric(own.name, own.label, Unit.YES_NO, 0, 1, own.kind, own=own)
    unit = {"": U.SCALE, "min": U.MINUTES, "minutes": U.MINUTES}.get(own.unit, U.COUNT)
    adds_up = own.unit and own.low == 0 and not own.is_outcome  # glasses of water, but not a temperature
    return Metric(
        *(own.name, own.label, unit, own.low, own.high, own.kind, C.SUM if adds_up else C.MEAN),
        decimals=2 if own.high - own.low <= 2 else 1,
        noun=own.unit if unit is U.COUNT else "",
        own=own,
    )


def in_order(names: Iterable[str]) -> list[str]:
    """Listed metrics in the list's order, then the practice's own and then tags, by name."""
    present = set(names)
    others = sorted(name for name in present if is_own(name) or is_tag(name))
    return [name for name in METRICS if name in present] + others


def worth_listing(values: Mapping[str, float]) -> set[str]:
    """A day's metrics, without the 0 km of each sport that its workouts were not."""
    return {name for name, value in values.items() if value or name not in DISTANCES}


def kinds_of(names: Iterable[str]) -> Kind:
    """All the kinds of data that go into these metrics."""
    kinds = NOTHING
    for name in names:
        kinds |= metric(name).needs
    return kinds


@lru_cache(maxsize=2**16)  # a big import rounds the same few values millions of times
def rounded(name: str, value: float) -> float:
    """As a Day holds it: steps, floors and clock times whole, the rest to two decimals."""
    if name in _CLOCKS:
        return round(value) % 1440
    whole = round(value)
    return whole if whole == value or name in _WHOLE else round(float(value), 2)
