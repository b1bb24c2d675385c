"""The paper's test: Welch's in each stratum of a context, merging strata that do not differ."""

from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from devices.daytable import Flags, Floats
from insights.methods.rules.contexts import RuleContext

# Chosen by judgement.
FEWEST_A_SIDE = 5


class Sample(NamedTuple):
    """Nights as sums, which add up when strata merge."""

    nights: int
    total: float
    squares: float

    def joined(self, other: "Sample") -> "Sample":
        return Sample(self.nights + other.nights, self.total + other.total, self.squares + other.squares)

    @property
    def variance_of_mean(self) -> float:
        return (max(self.squares - self.total**2 / self.nights, 0) / (self.nights - 1) + 1e-12) / self.nights


class Stratum(NamedTuple):
    first: int  # the context's bins that it spans
    last: int
    treated: Sample  # the outcome on nights with the event
    baseline: Sample

    @property
    def nights(self) -> int:
        return self.treated.nights + self.baseline.nights

    @property
    def testable(self) -> bool:
        return self.treated.nights >= FEWEST_A_SIDE <= self.baseline.nights

    @property
    def effect(self) -> float:
        return self.treated.total / self.treated.nights - self.baseline.total / self.baseline.nights

    @property
    def p(self) -> float:
        return welch(self.effect, self.treated, self.baseline)


def welch(difference: float, *samples: Sample) -> float:
    """The two-sided p of a sum or difference of the samples' means, by Welch and Satterthwaite."""
    variance = doubt = 0.0
    for sample in samples:
        part = sample.variance_of_mean
        variance, doubt = variance + part, doubt + part**2 / (sample.nights - 1)
    return 2 * float(stdtr(variance**2 / doubt, -abs(difference) / sqrt(variance)))


def stratify(
    outcome: Floats, treated: Flags, baseline: Flags, context: RuleContext, level: float
) -> list[Stratum]:
    """Merge neighbouring bins, the most alike first, until all that are left differ at p < `level`."""
    rows = (treated | baseline) & (context.levels >= 0) & ~np.isnan(outcome)
    values, cells = outcome[rows], (2 * context.levels + baseline)[rows]
    values = values - values[:1]  # so that a high level costs the squares no precision
    sums = (np.bincount(cells, part, 2 * context.bins).tolist() for part in (None, values, values * values))
    samples = list(map(Sample, *sums))
    strata = [Stratum(at, at, samples[2 * at], samples[2 * at + 1]) for at in range(context.bins)]
    while len(strata) > 1:
        alike = [_likeness(a, b) for a, b in pairwise(strata)]
        if (most := max(alike)) < level:
            break
        at = alike.index(most)
        a, b = strata[at : at + 2]
        joined = Stratum(a.first, b.last, a.treated.joined(b.treated), a.baseline.joined(b.baseline))
        strata[at : at + 2] = [joined]
    return [stratum for stratum in strata if stratum.testable]


def average_effect(strata: list[Stratum]) -> float:
    """The strata's effects, weighted by their nights."""
    return sum(s.effect * s.nights for s in strata) / sum(s.nights for s in strata)


def _likeness(a: Stratum, b: Stratum) -> float:
    if not (a.testable and b.testable):
        return 2.0  # above any p, so that a thin bin joins its neighbour first
    return welch(a.effect - b.effect, a.treated, a.baseline, b.treated, b.baseline)
