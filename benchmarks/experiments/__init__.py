"""Follow-ups and experiments on made-up nights, with drift, weekends, missed nights and 80% adherence.

An effect of one SD is one standard deviation of the member's nights, all of that variation included.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import lfilter
from scipy.stats import ttest_ind

from benchmarks.experiments.people import DAYS_AFTER, drift_figure, real_people
from benchmarks.figures import Figure
from devices.daytable import Flags, Floats
from insights.methods.trials.effect import Verdict, verdict_of
from insights.methods.trials.experiment import (
    ADHERENCE,
    Layout,
    analyse,
    detectable,
    randomise,
    weekend_shift,
)
from insights.methods.trials.follow_up import FORTNIGHT, compare

FOLLOW_UPS, EXPERIMENTS = 1000, 2000  # in each world


@dataclass(frozen=True)
class World:
    name: str
    likeness: float = 0.1  # of one night to the next
    drift: float = 0.15  # this and the next two are in deviations of a night's own noise
    season: float = 0.15
    weekend: float = 0.5
    missed: float = 0.1
    skewed: bool = False
    history: int = 112
    slump: int = 0  # days of a real dip of one SD that ends just as the advice comes


MILD, STRONG = World("mild drift"), World("strong drift", likeness=0.25, drift=0.3, season=0.3)
WORLDS = (
    MILD,
    STRONG,
    replace(STRONG, name="skewed", skewed=True),
    replace(STRONG, name="6 weeks of history", history=42),
    World("restless", likeness=0.5, drift=0.5, season=0.5, weekend=1, missed=0.25),
)
DIPS = tuple(
    replace(world, name=f"{world.name}, a real dip of {days} days", slump=days)
    for world, days in ((MILD, 14), (MILD, 28), (STRONG, 14), (STRONG, 28))
)


def made_up(world: World, people: int, days: int, random: np.random.Generator) -> tuple[Floats, Flags]:
    """Each person's nights, in units of their SD, and which are weekends."""

    def wander(likeness: float) -> Floats:
        shocks = random.normal(size=(people, days)) * np.sqrt(1 - likeness**2)
        shocks[:, 0] = random.normal(size=people)
        return np.asarray(lfilter([1], [1, -likeness], shocks))

    noise, day = wander(world.likeness), np.arange(days)
    if world.skewed:
        noise = -(np.exp(0.6 * noise) - 1.197) / 0.788
    weekend = (day + random.integers(7, size=(people, 1))) % 7 < 2
    season = np.sin(2 * np.pi * (day / 365 + random.random((people, 1))))
    nights = noise + world.drift * wander(0.97) + world.season * season + world.weekend * weekend
    nights /= np.sqrt(1 + world.drift**2 + world.season**2 / 2 + world.weekend**2 * 10 / 49)
    return np.where(random.random(nights.shape) < world.missed, np.nan, nights), weekend


def follow_ups(world: World, effect: float, after_bad: bool, people: int, seed: int) -> tuple[float, float]:
    """How often advice is called helpful: by Cairn, and by a t-test against the fortnight before."""
    random, start = np.random.default_rng(seed), world.history
    picked = after_bad and not world.slump
    nights, weekend = made_up(world, people * (5 if picked else 1), start + DAYS_AFTER, random)
    nights[:, start - world.slump : start] -= 1
    if picked:  # the fifth whose last fortnight was worst, for them
        dip = np.nanmean(nights[:, start - FORTNIGHT : start], axis=1) - np.nanmean(nights[:, :start], axis=1)
        nights, weekend = (each[dip.argsort()[:people]] for each in (nights, weekend))
    nights[:, start:] += effect * (random.random((people, DAYS_AFTER)) < ADHERENCE)
    found = (compare(own[:start], own[start:], free) for own, free in zip(nights, weekend, strict=True))
    helped = sum(verdict_of([each.effect]) is Verdict.HELPED for each in found if each)
    sides = nights[:, start:], nights[:, start - FORTNIGHT : start]
    plain = ttest_ind(*sides, axis=1, nan_policy="omit", alternative="greater").pvalue < 0.05
    return helped / people, float(plain.mean())


def experiments(world: World, sized: bool, people: int, seed: int) -> tuple[float, float]:
    """The share with a verdict, and of intervals that hold the truth, over every layout and length."""
    random, start = np.random.default_rng(seed), world.history
    designs = [(layout, days) for layout in map(Layout.with_washout, range(3)) for days in layout.lengths()]
    verdicts, covered = [], []
    for own, weekend in zip(*made_up(world, people, start + 84, random), strict=True):
        layout, days = designs[random.integers(len(designs))]
        if not (size := detectable(own[:start], weekend[:start], layout, days)):
            continue  # Cairn would not offer it
        arms, effect, during = randomise(layout, days, random), size * sized, slice(start, start + days)
        done = arms & (random.random(days) < ADHERENCE)
        # Where a lever carries over, half of its effect comes from the days before.
        dose = np.mean([done, np.pad(done, (layout.washout, 0))[:days]], axis=0)
        nights = own[during] + effect * dose - weekend_shift(own[:start], weekend[:start]) * weekend[during]
        found = analyse(nights, arms, layout)
        verdict = verdict_of([found]) if found else Verdict.NO_SIGN
        verdicts.append(verdict is Verdict.HELPED if sized else verdict is not Verdict.NO_SIGN)
        if found:
            covered.append(abs(found.size - ADHERENCE * effect) <= found.margin)
    return float(np.mean(verdicts)), float(np.mean(covered))


def run() -> Iterator[Figure]:
    for world in WORLDS:
        yield drift_figure(world.name, made_up(world, 200, 140, np.random.default_rng(0))[0])
    for seed, world in enumerate(WORLDS + DIPS):
        false, plain = follow_ups(world, 0, True, FOLLOW_UPS, seed)
        measured = f"{false:.1%} called helpful (plain before-and-after: {plain:.1%})"
        yield Figure(
            f"useless advice after a bad fortnight, {world.name}", measured, "at most 5%", false <= 0.05
        )
    for seed, world in enumerate(WORLDS, 11):
        false, _ = follow_ups(world, 0, False, FOLLOW_UPS, seed)
        measured = f"{false:.1%} called helpful"
        yield Figure(f"useless advice at any time, {world.name}", measured, "at most 5%", false <= 0.05)
    for seed, world in enumerate(WORLDS, 20):
        for after_bad, when in ((False, "at any time"), (True, "after a bad fortnight")):
            found, _ = follow_ups(world, 1, after_bad, FOLLOW_UPS, seed)
            measured = f"{found:.1%} called helpful"
            yield Figure(f"advice worth one SD {when}, {world.name}", measured, "at least 70%", found >= 0.7)
    for seed, world in enumerate(WORLDS, 40):
        yield from _experiment_figures(world, seed)
    yield from real_people()


def _experiment_figures(world: World, seed: int) -> Iterator[Figure]:
    false, _ = experiments(world, False, EXPERIMENTS, seed)
    yield Figure(
        f"experiment with no effect, {world.name}", f"{false:.1%} false", "at most 5%", false <= 0.05
    )
    found, covered = experiments(world, True, EXPERIMENTS, seed + 100)
    yield Figure(
        f"experiment with the sized effect, {world.name}",
        f"{found:.1%} detected, {covered:.1%} of intervals cover",
        "at least 80%, and 95%",
        found >= 0.8 and covered >= 0.95,
    )
