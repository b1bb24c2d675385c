"""Changes of routine planted in real minute steps: the five PMData people who have them.

Their real routines changed too, at Christmas and in Norway's lockdown of March 2020. Shuffling each person's
days leaves no change, so every alarm is then false. It also removes short runs, such as a week of illness,
so the alarms with whole weeks shuffled, and in the weeks as lived, are reported too.
"""

from collections.abc import Callable, Iterator
from datetime import date, timedelta

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d

from benchmarks.figures import Figure, reference
from devices.daytable import Floats
from insights.methods.activity2vec.encoder import Encoder
from insights.methods.activity2vec.training import Recipe, train
from insights.methods.activity2vec.wear import DAY
from insights.methods.routines.change import FEWEST_BEFORE, FEWEST_SINCE, Change, changes
from insights.methods.routines.days import CHANNELS, worn_days

Random = np.random.Generator
MONDAY, BEFORE, WITHIN, SHUFFLES = date(2019, 10, 28), 56, 14, 40


def later(steps: Floats, random: Random) -> Floats:
    return np.roll(steps, 180)


def halved(steps: Floats, random: Random) -> Floats:
    return steps * (random.random((len(steps), DAY // 20)) < 0.5).repeat(20, axis=1)


def morning_walk(steps: Floats, random: Random) -> Floats:
    walked = steps.copy()
    for day in walked:
        if day.any() and random.random() < 6 / 7:
            start = round(random.normal(7 * 60, 20))
            day[start : start + 40] = random.normal(112, 6, 40).round()
    return walked


def no_walks(steps: Floats, random: Random) -> Floats:
    return np.where(uniform_filter1d(steps, 5) > 40, (steps / 10).round(), steps)


PLANTS: dict[str, Callable[[Floats, Random], Floats]] = {
    "3 hours later": later,
    "half the movement": halved,
    "a new morning walk": morning_walk,
    "no more walks": no_walks,
}


def run() -> Iterator[Figure]:
    people, random = _people(), np.random.default_rng(0)
    encoder = train([worn_days(MONDAY, steps).segments for steps in people], CHANNELS, Recipe())
    shuffled = [_days_shuffled(steps, random) for steps in people for _ in range(SHUFFLES)]
    noticed = {
        name: [_noticed(encoder, steps, plant, random) for steps in shuffled]
        for name, plant in PLANTS.items()
    }
    share = np.mean(list(noticed.values()))
    each = ", ".join(f"{name} {np.mean(hits):.0%}" for name, hits in noticed.items())
    yield Figure("planted changes noticed within 14 days", f"{share:.0%} ({each})", "80%", bool(share >= 0.8))
    by_person = np.reshape(list(noticed.values()), (len(PLANTS), len(people), SHUFFLES)).mean((0, 2))
    usual = (np.median(worn_days(MONDAY, steps).hourly.sum(1)) for steps in people)
    each = ", ".join(f"{hits:.0%} at {steps:,.0f}" for hits, steps in zip(by_person, usual, strict=True))
    yield Figure("the same by person, with their steps a day", each)
    rate, years = _alarm_rate(encoder, shuffled)
    yield Figure("false alarms a member-year", f"{rate:.2f} in {years:.0f} years", "1 or fewer", rate <= 1)
    rate, _ = _alarm_rate(encoder, [_weeks_shuffled(s, random) for s in people for _ in range(SHUFFLES)])
    yield Figure("alarms with whole weeks shuffled, true or not", f"{rate:.1f} a member-year")
    rate, _ = _alarm_rate(encoder, people)
    starts = sorted(change.since for steps in people for change in _changes(encoder, steps))
    when = ", ".join(f"{day.day} {day:%b}" for day in starts)
    yield Figure("alarms in the weeks as lived, true or not", f"{rate:.1f} a member-year, from {when}")


def _people() -> list[Floats]:
    """Each as whole weeks of days × minutes, from MONDAY."""
    table = pd.read_csv(reference("cohorts", "bedtime", "steps.csv.gz"), parse_dates=["time"])
    table["minute"] = (table["time"] - pd.Timestamp(MONDAY)) // pd.Timedelta(minutes=1)
    length = (table["minute"].max() // (7 * DAY) + 1) * 7 * DAY
    return [
        np.bincount(p["minute"], p["steps"], length).reshape(-1, DAY).astype(float)
        for _, p in table.groupby("member")
    ]


def _weeks_shuffled(steps: Floats, random: Random) -> Floats:
    """The weeks in which the watch was worn on five days or more, in a new order."""
    worn = np.bincount(worn_days(MONDAY, steps).segments.position // 7, minlength=len(steps) // 7)
    return random.permutation(steps.reshape(-1, 7, DAY)[worn >= 5]).reshape(-1, DAY)


def _days_shuffled(steps: Floats, random: Random) -> Floats:
    """The same weeks, with each day moved to the same weekday of another."""
    weeks = _weeks_shuffled(steps, random).reshape(-1, 7, DAY)
    return np.stack([random.permutation(weeks[:, weekday]) for weekday in range(7)], axis=1).reshape(-1, DAY)


def _noticed(
    encoder: Encoder, steps: Floats, plant: Callable[[Floats, Random], Floats], random: Random
) -> bool:
    start = min(BEFORE, len(steps) - WITHIN)
    planted = np.vstack([steps[:start], plant(steps[start : start + WITHIN], random)])
    return any(change.noticed > MONDAY + timedelta(start + 2) for change in _changes(encoder, planted))


def _alarm_rate(encoder: Encoder, people: list[Floats]) -> tuple[float, float]:
    """Counting only the days on which an alarm was possible."""
    days = sum(max(len(worn_days(MONDAY, steps)) - FEWEST_BEFORE - FEWEST_SINCE, 0) for steps in people)
    return sum(len(_changes(encoder, steps)) for steps in people) / (days / 365), days / 365


def _changes(encoder: Encoder, steps: Floats) -> list[Change]:
    days = worn_days(MONDAY, steps)
    return changes(days, encoder.embed(days.segments))
