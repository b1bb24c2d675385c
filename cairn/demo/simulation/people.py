"""Believable members for the demo. Their nights add up, and their habits really do move them."""

import math
from datetime import date, timedelta

import numpy as np

from cairn.demo.simulation.noise import echoing, seasons
from devices.daytable import Floats
from devices.metrics import metric
from insights.catalogue.contexts import WEEKEND_NIGHTS

Columns = dict[str, Floats]

_BY_HAND = ("caffeine_mg", "late_caffeine_mg", "alcohol_drinks", "meal_to_bed_minutes", "stress", "mood")
_PHONE_ONLY = ("steps", "bedtime", "wake_time", "in_bed_minutes", "sleep_minutes", "sleep_quality_pct")


def made_up_days(
    count: int, days: int, end: date, seed: int, lifelike: bool = False
) -> list[dict[date, dict[str, float]]]:
    """Each member's days, up to `end`. Of every eight, the eighth is new."""
    lengths = [min(days, 9 + number % 5) if number % 8 == 7 else days for number in range(count)]
    return [made_up_member(number, length, end, seed, lifelike) for number, length in enumerate(lengths)]


def made_up_member(
    number: int, days: int, end: date, seed: int, lifelike: bool = False
) -> dict[date, dict[str, float]]:
    """Of every eight, the sixth has only a phone.

    A `lifelike` member says how they feel, and has about as few effects as people in the public cohorts.
    """
    random = np.random.default_rng([seed, number])
    dates = [end - timedelta(back) for back in reversed(range(days))]
    weekdays = np.array([day.weekday() for day in dates])
    vigour = np.zeros(days)
    if number % 3 == 0:
        vigour -= 1.5 * (weekdays == random.integers(5))
    if number % 4 == 1:
        vigour[-21:] += random.choice([-1.2, 1.2])
    habits = _habits(random, weekdays, vigour)
    nights = _nights(random, weekdays, habits, lies_awake=number % 8 == 4, lifelike=lifelike)
    if lifelike:
        habits |= _feelings(random, nights["sleep_minutes"], habits, trains=number % 4 == 2)
        if number % 3:  # not every device scores a night
            del nights["sleep_quality_pct"]
    unworn, unlogged = random.random((2, days)) < [[0.05], [0.08]]
    columns = {name: np.where(unworn, np.nan, column) for name, column in nights.items()}
    for name, column in habits.items():
        if not name.startswith("bedroom") or number % 2 == 0:
            columns[name] = np.where(unlogged & (name in _BY_HAND or name.startswith("tag:")), np.nan, column)
    if number % 8 == 5:
        columns = {name: columns[name] for name in _PHONE_ONLY if name in columns}
    rounded = {name: column.round(metric(name).decimals).tolist() for name, column in columns.items()}
    return {
        day: {name: column[at] for name, column in rounded.items() if not math.isnan(column[at])}
        for at, day in enumerate(dates)
    }


def _habits(random: np.random.Generator, weekdays: np.ndarray, vigour: Floats) -> Columns:
    days = len(weekdays)
    free_day, free_night = weekdays >= 5, np.isin(weekdays, WEEKEND_NIGHTS)
    z = (echoing(random.normal(size=(days, 9)), 0.25) + random.normal(0, 0.35, 9)).T
    slow = seasons(random, days, 3).T
    exercise = (z[0] + 0.5 * free_day + 0.6 * vigour > 0.3) * random.integers(25, 70, days)
    steps = (6500 * np.exp(0.24 * (z[1] + vigour) + random.normal(0, 0.2) * free_day) + 55 * exercise).round()
    morning, evening = (steps * random.uniform(0.2, 0.35, (2, days))).round()
    stress = (2.8 + 0.9 * z[2] - 0.8 * free_day).round().clip(1, 5)
    cups = (2 + 0.8 * z[3] + 0.2 * (stress - 3)).round().clip(0, 5)
    drinks = (1.2 * z[4] + 1.6 * free_night - 0.3).round().clip(0, 6)
    return {
        "steps": steps,
        "steps_morning": morning,
        "steps_afternoon": steps - morning - evening,
        "steps_evening": evening,
        "exercise_minutes": exercise * 1.0,
        "caffeine_mg": 95 * cups,
        "late_caffeine_mg": 95.0 * (random.random(days) < 0.16 * cups),
        "alcohol_drinks": drinks + 0.0,
        "meal_to_bed_minutes": (190 + 45 * z[5] - 12 * drinks).clip(20, 420),
        "screen_minutes": (150 + 45 * z[6] + 30 * free_day).clip(10, 600),
        "stress": stress,
        "mood": (3.6 - 0.4 * (stress - 3) + random.normal(0, 0.6, days)).round().clip(1, 5),
        "weight_kg": random.uniform(58, 92) + 0.6 * slow[0] + random.normal(0, 0.25, days),
        "bedroom_temp_c": 19.8 + z[7] + 0.6 * slow[1],
        "bedroom_humidity_pct": (46 + 4 * z[8] + 3 * slow[2]).clip(20, 80),
        "tag:screen_in_bed": (z[6] + random.normal(size=days) > 0.4) * 1.0,
        "tag:read_a_book": (random.random(days) < 0.35) * 1.0,
    }


def _nights(
    random: np.random.Generator, weekdays: np.ndarray, habits: Columns, lies_awake: bool, lifelike: bool
) -> Columns:
    days, free = len(weekdays), np.isin(weekdays, WEEKEND_NIGHTS)
    z = (echoing(random.normal(size=(days, 9)), 0.2) + 0.25 * seasons(random, days, 9)).T

    def push(name: str, size: float) -> Floats:
        """A habit's effect, which only some people feel."""
        share = 0.6 if not lifelike else 0.3 if name == "alcohol_drinks" else 0.06
        return (random.random() < share) * size * (habits[name] - float(habits[name].mean()))

    restless = 2.2 if lies_awake else random.uniform(0.8, 1.3)
    wired = (
        push("late_caffeine_mg", 0.005) + push("exercise_minutes", -0.007) + push("tag:screen_in_bed", 0.3)
    )
    latency = (14 * restless * np.exp(0.35 * z[0] + wired)).round()
    awake = (
        22 * restless * np.exp(0.33 * z[1] + push("stress", 0.16) + push("bedroom_temp_c", 0.12))
    ).round()
    usual = random.uniform(22.3, 23.9) * 60
    bedtime = (usual + 25 * z[2] + random.uniform(20, 70) * free).round()
    # Of each 25 minutes later to bed, this many are made up by waking later.
    made_up, spread = (random.uniform(5, 22), 35) if lifelike else (10, 22)
    wake = (
        usual + random.uniform(440, 510) + (made_up * z[2] + spread * z[3]) + random.uniform(40, 100) * free
    ).round()
    in_bed = wake - bedtime
    asleep = in_bed - latency - awake
    drunk = push("alcohol_drinks", 1)
    return {
        "bedtime": bedtime % 1440,
        "wake_time": wake % 1440,
        "time_awake_minutes": np.append(np.nan, 1440 + bedtime[1:] - wake[:-1]),
        "in_bed_minutes": in_bed,
        "sleep_minutes": asleep,
        "sleep_latency_minutes": latency,
        "awake_minutes": awake,
        "awakenings": (awake / 14 + 0.6 * z[4]).clip(1, 12),
        "deep_minutes": asleep * (0.17 + 0.025 * z[5]),
        "rem_minutes": asleep * (0.22 + 0.025 * z[6] - 0.012 * drunk),
        "sleep_efficiency_pct": 100 * asleep / in_bed,
        "sleep_quality_pct": (80 + (asleep - 440) / 8 - (latency + awake - 38) / 5 + 3 * z[5]).clip(20, 100),
        "resting_hr": random.uniform(52, 66) + 1.8 * z[7] + 1.3 * drunk,
        "hrv_ms": random.uniform(32, 70) * np.exp(0.11 * z[8] - 0.05 * z[7] - 0.07 * drunk),
    }


def _feelings(random: np.random.Generator, asleep: Floats, habits: Columns, trains: bool) -> Columns:
    """Each morning's answers follow the night, and the training, of the date before."""

    def answers(middle: float, pull: Floats, low: int = 1, high: int = 5) -> Floats:
        return (middle + pull + random.normal(0, 0.7, len(asleep))).round().clip(low, high)

    rested = random.uniform(0, 0.35) * (asleep - asleep.mean()) / asleep.std()
    if not trains:
        return {"energy": answers(3.2, np.roll(rested, 1))}
    load = 1.5 * habits["exercise_minutes"] * random.integers(4, 10, len(asleep))
    strain = np.roll(random.uniform(0.15, 0.45) * (load - load.mean()) / 300, 1)
    return {
        "training_load": load.round(),
        "energy": answers(3.2, np.roll(rested, 1)),
        "soreness": answers(2.6, strain),
        "readiness": answers(6.5, -1.5 * strain, 0, 10),
    }
