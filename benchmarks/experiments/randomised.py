"""Experiments on made-up nights, at 80% adherence."""

from collections.abc import Iterator

import numpy as np

from benchmarks.experiments.worlds import WORLDS, DriftWorld, made_up
from benchmarks.figures import Figure
from insights.methods.trials.effect import Verdict, verdict_of
from insights.methods.trials.experiment import (
    ADHERENCE,
    LONGEST,
    Layout,
    analyse,
    detectable,
    randomise,
    weekend_shift,
)

RUNS = 2000


def experiments(world: DriftWorld, sized: bool, people: int, seed: int) -> tuple[float, float]:
    """The share with a verdict, and of intervals that hold the truth, over every layout and length."""
    random, start = np.random.default_rng(seed), world.history
    designs = [(layout, days) for layout in map(Layout.with_washout, range(3)) for days in layout.lengths()]
    verdicts, covered = [], []
    for own, weekend in zip(*made_up(world, people, start + LONGEST, random), strict=True):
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


def experiment_figures() -> Iterator[Figure]:
    for seed, world in enumerate(WORLDS, 40):
        false, _ = experiments(world, False, RUNS, seed)
        yield Figure(
            f"experiment with no effect, {world.name}", f"{false:.1%} false", "at most 5%", false <= 0.05
        )
        found, covered = experiments(world, True, RUNS, seed + 100)
        yield Figure(
            f"experiment with the sized effect, {world.name}",
            f"{found:.1%} detected, {covered:.1%} of intervals cover",
            "at least 80%, and 95%",
            found >= 0.8 and covered >= 0.95,
        )
