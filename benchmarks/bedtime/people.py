"""People with known bedtimes and minute steps: real ones, and made-up ones with harder devices and hours."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from benchmarks.figures import reference
from devices.daytable import Floats
from devices.merging import merge
from devices.merging.counts import counts_by_day
from devices.merging.offers import Priority
from devices.merging.versions import timeline
from devices.reading.harvest import harvest
from devices.reading.report import Answers, Report
from devices.reading.source import Context
from devices.records import DAILY, Record
from insights.catalogue.contexts import WEEKEND_NIGHTS
from insights.methods.bedtime import Confirmed
from insights.methods.bedtime.nights import DAY, night_of

FIRST_DAY, MADE_UP_NIGHTS = date(2026, 1, 5), 80


@dataclass(frozen=True)
class Person:
    sleeps: dict[date, tuple[float, float]]  # bedtime and wake time
    steps: dict[date, Floats]

    def nights(self) -> list[Confirmed]:
        return [
            Confirmed(night_of(day, wake, self.steps.get(day), self.steps.get(day + timedelta(1))), bedtime)
            for day, (bedtime, wake) in sorted(self.sleeps.items())
        ]


def pmdata() -> list[Person]:
    """Thambawita et al., "PMData: A Sports Logging Dataset", MMSys 2020."""
    return _read("UTC", "cohorts", "bedtime")


def fitbit_owner() -> list[Person]:
    return _read("America/Chicago", "exports", "fitbit", "a")


def made_up(*, put_down: float = 0, shifts: bool = False) -> list[Person]:
    """Five people. `put_down` is how many minutes before bed a phone is usually left on a table."""
    return [_made_up(np.random.default_rng(seed), put_down, shifts) for seed in range(5)]


def hourly(people: list[Person]) -> list[Person]:
    """As a source that gives one count for each hour would have them."""
    return [
        Person(one.sleeps, {day: s.reshape(-1, 60).mean(axis=1).repeat(60) for day, s in one.steps.items()})
        for one in people
    ]


def _read(zone: str, *path: str) -> list[Person]:
    found = harvest([reference(*path)], Context(ZoneInfo(zone), Report(), Answers()))
    return [_person(records) for records in found.values()]


def _person(records: list[Record]) -> Person:
    days = {day: merged.values for day, merged in merge(records, order={}).items()}
    sleeps = {day: (v["bedtime"], v["wake_time"]) for day, v in days.items() if "bedtime" in v}
    series = timeline(record for record in records if not record.key.startswith(DAILY)).series["steps"]
    steps: defaultdict[date, Floats] = defaultdict(lambda: np.zeros(DAY))
    for day, counted in counts_by_day(series, Priority({})):
        for point in counted.points:
            steps[day][(point.at + point.offset) // 60 % DAY] += point.value
    return Person(sleeps, dict(steps))


def _made_up(random: np.random.Generator, put_down: float, shifts: bool) -> Person:
    """Walks of a few minutes between sits of very uneven length, and a trip or two in some nights."""
    usual, length, spread, sit = random.uniform([1320, 400, 25, 8], [1520, 520, 70, 30])
    steps, sleeps, now = np.zeros((MADE_UP_NIGHTS + 3) * DAY), {}, 420
    for night in range(MADE_UP_NIGHTS):
        late = (
            spread * random.normal() + 50 * (night % 7 in WEEKEND_NIGHTS) + 540 * (shifts and night % 9 > 5)
        )
        bed = round(night * DAY + usual + late)
        wake = bed + round(length - 0.4 * late * (not shifts) + 45 * random.normal())
        last = bed - 2 - round(random.gamma(2, 3 + put_down / 2))
        while now < last:
            walk = min(last - now, random.geometric(0.3))
            steps[now : now + walk] = random.integers(5, 90, walk)
            now += walk + round(sit * random.lognormal(-0.6, 1.1))
        steps[last - 1 : last + 1] = 20, 12
        steps[random.integers(bed, wake, random.poisson(0.2 if put_down else 1.5))] = 15
        sleeps[FIRST_DAY + timedelta(night)], now = (float(bed % DAY), float(wake % DAY)), wake
    days = enumerate(steps.reshape(-1, DAY))
    return Person(sleeps, {FIRST_DAY + timedelta(number): day for number, day in days if day.any()})
