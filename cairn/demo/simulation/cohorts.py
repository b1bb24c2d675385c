"""Cohorts with known effects, under the troubles that make habit-to-sleep claims false."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cairn.demo.simulation.noise import echoing, seasons
from devices.daytable import DayTable, Floats
from insights.catalogue.contexts import WEEKEND_NIGHTS
from insights.catalogue.outcomes import BETTER, CORE

PlantedEffect = tuple[str, str, str, int]  # member, habit, outcome, direction
FIRST_DAY = np.datetime64("2025-01-01")


@dataclass(frozen=True)
class World:
    """Sizes are in deviations of a night's own noise, for one deviation of a habit."""

    members: int = 60
    days: int = 90
    shared_pairs: int = 10
    shared_chance: float = 0.6  # that a shared pair holds for a member
    private_chance: float = 0.02  # that any other pair does
    sizes: tuple[float, float] = (0.15, 0.41)
    weekends: tuple[tuple[int, ...], ...] = (
        WEEKEND_NIGHTS,
    )  # each member has one of these sets of free nights
    weekend_pull: float = 1.0
    company: float = 1.0  # how closely habits go together, up to 1.8
    echo: float = 0.3  # of one day in the next
    drift: float = 0.35
    reverse: float = 0.25  # how far a bad night moves the next day's habits
    tail_freedom: float = 100  # of the noise's t distribution: 3 is heavy
    thresholds: float = 0.0  # the share of effects that are a step
    device_changes: float = 0.0  # the share of members whose levels jump once, unmarked
    roster: Literal["none", "tagged", "untagged"] = "none"
    roster_pull: float = 1.0  # how far shifts move coffee and nights
    unlogged: float = 0.05  # the share of days without the habits that are entered by hand
    unworn: float = 0.1  # the share of nights that are not measured


@dataclass(frozen=True)
class Cohort:
    tables: dict[str, DayTable]
    truth: set[PlantedEffect]


@dataclass(frozen=True)
class SimulatedHabit:
    healthy: int
    weekend: float
    after_bad_night: float
    value: Callable[[Floats], Floats]  # from a standard normal urge
    by_hand: bool = False


HABITS = {
    "exercise_minutes": SimulatedHabit(1, 0.4, -1, lambda z: np.maximum(22 + 34 * z, 0)),
    "steps": SimulatedHabit(1, 0.3, -0.7, lambda z: 7400 * np.exp(0.33 * z)),
    "caffeine_mg": SimulatedHabit(-1, -0.4, 1, lambda z: 90 * np.maximum(np.round(1.8 + z), 0), True),
    "alcohol_drinks": SimulatedHabit(-1, 1.1, 0, lambda z: np.maximum(np.round(1.4 * z - 0.2), 0), True),
    "meal_to_bed_minutes": SimulatedHabit(1, -0.6, 0, lambda z: np.maximum(175 + 48 * z, 10), True),
    "screen_minutes": SimulatedHabit(-1, 0.5, 0.5, lambda z: np.maximum(160 + 50 * z, 0)),
    "stress": SimulatedHabit(-1, -0.7, 1, lambda z: np.round(2.9 + z).clip(1, 5), True),
    "bedroom_temp_c": SimulatedHabit(-1, 0, 0, lambda z: 20 + 1.4 * z),
    "bedroom_humidity_pct": SimulatedHabit(-1, 0, 0, lambda z: 47 + 6.5 * z),
}
# Habits that go together: the second takes this much of the first.
COMPANIONS = ((0, 1, 0.55), (6, 2, 0.3), (3, 4, -0.3), (6, 5, 0.25), (7, 8, -0.2))
# For each of the core outcomes: its usual level, its deviation on a log scale, and the weekend's push on it.
NIGHTS = np.array(
    [(14, 0.4, 0.1), (28, 0.38, 0.35), (5, 0.3, 0.2), (425, 0.085, 0.9), (59, 0.04, 0.3), (48, 0.15, -0.3)]
)
_BETTER = np.array([BETTER[name] for name in CORE])
_SAFE = np.outer([habit.healthy for habit in HABITS.values()], _BETTER)


def simulate(world: World, seed: int) -> Cohort:
    random = np.random.default_rng(seed)
    chances = np.full(_SAFE.shape, world.private_chance)
    chances.flat[random.choice(chances.size, world.shared_pairs, replace=False)] = world.shared_chance
    cohort = Cohort({}, set())
    for number in range(world.members):
        member, holds = f"m{number:04d}", random.random(chances.shape) < chances
        cohort.tables[member] = _member(
            world, random, holds * _SAFE * random.uniform(*world.sizes, holds.shape)
        )
        cohort.truth.update((member, [*HABITS][h], CORE[o], int(_SAFE[h, o])) for h, o in np.argwhere(holds))
    return cohort


def _member(world: World, random: np.random.Generator, effects: Floats) -> DayTable:
    table = DayTable(FIRST_DAY + np.arange(world.days), {})
    free = np.isin(table.weekdays, world.weekends[random.integers(len(world.weekends))])
    weekend = world.weekend_pull * (free - free.mean())
    on, off = ((4, 4), (2, 6), (7, 7), (7, 14), (3, 6), (5, 10))[random.integers(6)]
    shift = ((np.arange(world.days) + random.integers(on + off)) % (on + off) < on) * (world.roster != "none")
    pull = world.roster_pull * shift
    shocks = random.standard_t(world.tail_freedom, (world.days, len(CORE)))
    shocks = shocks * 0.92 - 0.4 * _BETTER * random.normal(size=(world.days, 1))
    nights = echoing(shocks, world.echo) / (1 + 1 / world.tail_freedom)
    urges = _urges(world, random, weekend, -nights @ _BETTER / 3.3)
    urges[:, 2] += 1.2 * pull
    habits = np.column_stack(
        [habit.value(urge) for habit, urge in zip(HABITS.values(), urges.T, strict=True)]
    )
    nights += _pushes(world, random, habits, effects) + world.drift * seasons(random, world.days, len(CORE))
    nights += np.outer(weekend, NIGHTS[:, 2] * random.uniform(0.3, 1.7, len(CORE)))
    nights -= np.outer(pull, _BETTER * [0.6, 0.6, 0.6, 1.5, 0, 0])
    if random.random() < world.device_changes:
        changed = random.integers(world.days // 5, 4 * world.days // 5)
        nights[changed:] += random.normal(0, 1.5, len(CORE))
        habits[changed:, 1] *= random.uniform(0.75, 1.3)
    nights = NIGHTS[:, 0] * np.exp(NIGHTS[:, 1] * (nights.clip(-7, 7) + random.normal(0, 0.8, len(CORE))))
    nights[random.random(world.days) < world.unworn] = np.nan
    unlogged = echoing(random.normal(size=world.days), 0.5).argsort()[: round(world.unlogged * world.days)]
    habits[unlogged[:, None], [habit.by_hand for habit in HABITS.values()]] = np.nan
    for name, column in zip([*HABITS, *CORE], np.hstack([habits, nights]).T, strict=True):
        table.columns[name] = column.round(int(name == "bedroom_temp_c"))
    if world.roster == "tagged":
        table.columns["tag:night_shift"] = shift.astype(float)
    return table


def _urges(world: World, random: np.random.Generator, weekend: Floats, badness: Floats) -> Floats:
    count = len(HABITS)
    urges = echoing(random.normal(size=(world.days, count)), world.echo)
    for first, second, share in COMPANIONS:
        share *= world.company
        urges[:, second] = share * urges[:, first] + np.sqrt(1 - share**2) * urges[:, second]
    urges += np.outer(weekend, [habit.weekend for habit in HABITS.values()] * random.uniform(0.3, 1.7, count))
    urges[1:] += world.reverse * np.outer(badness[:-1], [habit.after_bad_night for habit in HABITS.values()])
    seasonal = np.array([2 if name.startswith("bedroom") else 0.7 for name in HABITS])
    slow = world.drift * seasonal * seasons(random, world.days, count)
    return np.asarray(0.85 * (urges + slow) + random.normal(0, 0.3, count), np.float64)


def _pushes(world: World, random: np.random.Generator, habits: Floats, effects: Floats) -> Floats:
    """What the habits do to each night: a slope, or a step at one of the habit's middling values."""
    pushes = np.zeros((world.days, len(CORE)))
    for habit, outcome in np.argwhere(effects):
        dose = habits[:, habit]
        step = dose > np.quantile(dose, random.uniform(0.3, 0.8))
        if random.random() < world.thresholds and step.any():
            dose = step.astype(np.float64)
        pushes[:, outcome] += effects[habit, outcome] * (dose - dose.mean()) / (dose.std() + 1e-9)
    return pushes
