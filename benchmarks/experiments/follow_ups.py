"""Follow-ups on made-up nights, at 80% adherence, beside plain before-and-after and an oracle."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, product

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.stats import norm, ttest_ind

from benchmarks.experiments.worlds import (
    DAYS_AFTER,
    MILD,
    MONTH,
    RESTLESS,
    SHORT,
    STRONG,
    WORLDS,
    YEAR,
    DriftWorld,
    made_up,
)
from benchmarks.figures import Figure
from devices.daytable import Flags, Floats
from insights.methods.trials.effect import Verdict, verdict_of
from insights.methods.trials.experiment import ADHERENCE
from insights.methods.trials.follow_up import FORTNIGHT, compare

RUNS = 1500  # for each share: good to 2.3 points near 70%
CLOSE_RUNS = 4000  # where useless advice comes close to its limit: good to 0.7 points near 5%
WHEN = {"at any time": False, "after a bad fortnight": True}
DIPS = (*product((MILD, STRONG, SHORT, RESTLESS), (14, 28)), (MONTH, 14))


@dataclass(frozen=True)
class Shares:
    helped: float
    plain: float  # by a t-test against the fortnight before
    oracle: float
    covered: float  # of Cairn's intervals

    def __str__(self) -> str:
        return (
            f"{self.helped:.1%} called helpful (plain before-and-after {self.plain:.1%}, "
            f"oracle {self.oracle:.1%}), {self.covered:.0%} of intervals cover"
        )


def follow_ups(world: DriftWorld, effect: float, after_bad: bool, people: int, seed: int) -> Shares:
    random, start = np.random.default_rng(seed), world.history
    nights, weekend = made_up(world, people * (5 if after_bad else 1), start + DAYS_AFTER, random)
    if after_bad:  # the fifth whose last fortnight was worst, for them
        dip = np.nanmean(nights[:, start - FORTNIGHT : start], axis=1) - np.nanmean(nights[:, :start], axis=1)
        nights, weekend = (each[dip.argsort()[:people]] for each in (nights, weekend))
    kept = (random.random((people, DAYS_AFTER)) < ADHERENCE).astype(float)
    nights[:, start:] += effect * kept
    covariance = world.covariance(np.arange(start + DAYS_AFTER, dtype=float))
    oracle = [_oracle(own, free, covariance) for own, free in zip(nights, weekend, strict=True)]
    nights[:, start - world.slump : start] -= 1
    found = (compare(own[:start], own[start:], free) for own, free in zip(nights, weekend, strict=True))
    effects = [each for each in found if each]
    sides = nights[:, start:], nights[:, start - FORTNIGHT : start]
    return Shares(
        helped=sum(verdict_of([each]) is Verdict.HELPED for each in effects) / people,
        plain=float(
            np.mean(ttest_ind(*sides, axis=1, nan_policy="omit", alternative="greater").pvalue < 0.05)
        ),
        oracle=float(np.mean(np.array(oracle) > norm.ppf(0.95))),
        covered=float(np.mean([abs(each.size - ADHERENCE * effect) <= each.margin for each in effects])),
    )


def _oracle(nights: Floats, weekend: Flags, covariance: Floats) -> float:
    """The step's z score, for one who is told the covariance at each lag, and sees through any real dip.

    On normal nights, no test of the step that keeps to 5% after every past can find more.
    """
    days = np.flatnonzero(np.isfinite(nights))
    design = np.column_stack([days >= len(nights) - DAYS_AFTER, np.ones(len(days)), weekend[days]])
    weighted = cho_solve(cho_factor(covariance[np.abs(days[:, None] - days)]), design)
    spread = np.linalg.inv(design.T @ weighted)
    return float(spread[0] @ weighted.T @ nights[days] / np.sqrt(spread[0, 0]))


def follow_up_figures() -> Iterator[Figure]:
    seeds = count(5000)
    for world, when, after_bad in _cases():
        yield _useless(f"{when}, {world.name}", world, after_bad, next(seeds))
        yield _worth_one(f"{when}, {world.name}", world, after_bad, next(seeds))


def _useless(case: str, world: DriftWorld, after_bad: bool, seed: int) -> Figure:
    false = follow_ups(world, 0, after_bad, RUNS if after_bad or world is YEAR else CLOSE_RUNS, seed)
    return Figure(f"useless advice {case}", str(false), "at most 5%", false.helped <= 0.05)


def _worth_one(case: str, world: DriftWorld, after_bad: bool, seed: int) -> Figure:
    found = follow_ups(world, 1, after_bad, RUNS, seed)
    return Figure(f"advice worth one SD {case}", str(found), "at least 70%", found.helped >= 0.7)


def _cases() -> Iterator[tuple[DriftWorld, str, bool]]:
    for world in (*WORLDS, MONTH, YEAR):
        yield from ((world, *when) for when in WHEN.items())
    for world, days in DIPS:
        yield replace(world, slump=days), f"after a real dip of {days} days", False
