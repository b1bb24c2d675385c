"""Which candidates meet the bar, given how many were tried."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from devices.daytable import Floats
from insights.methods.psvi.candidates import SIGNS, Grid
from insights.methods.psvi.comparison import Comparison, compare
from insights.methods.psvi.insight import Insight
from insights.methods.psvi.series import FEWEST_DAYS

# Kinds in one pool share one allowance for false findings.
POOLS = (("weekday", "period"), ("context",), ("benchmark",), ("cycle",))


@dataclass(frozen=True)
class Bar:
    chance: float  # at most: about the share of findings that are false, or their number if nothing is true
    size: float  # at least, in tolerances
    lasting: float  # at least
    recent: float  # at least

    def passes(self, insight: Insight) -> bool:
        return (
            insight.chance <= self.chance
            and abs(insight.difference) >= self.size * insight.tolerance
            and insight.lasting >= self.lasting
            and insight.recent >= self.recent
            and not insight.borrowed
        )


# Chosen with the insights' benchmarks in view, so that shuffled days stay well inside their allowance.
TO_ENTER = Bar(chance=0.08, size=1, lasting=0.6, recent=0.4)
TO_STAY = Bar(chance=0.5, size=0.8, lasting=0.4, recent=0.25)


def score(grids: list[Grid], standing: Set[str]) -> list[Insight]:
    """The candidates that meet the bar, each over the look back that supports it best."""
    looks: dict[str, list[Insight]] = {}
    for pool in POOLS:
        for insight in _plausible([grid for grid in grids if grid.kind in pool]):
            if insight.key in standing or insight.chance <= TO_ENTER.chance:
                looks.setdefault(insight.key, []).append(insight)
    found = []
    for key, insights in looks.items():
        insights.sort(key=lambda insight: insight.chance)
        bars = (TO_ENTER, TO_STAY) if key in standing else (TO_ENTER,)
        if best := next((insight for bar in bars for insight in insights if bar.passes(insight)), None):
            found.append(best)
    return found


def _plausible(grids: list[Grid]) -> Iterator[Insight]:
    """Weighted Bonferroni: each candidate that has enough days gets its share of the pool's allowance."""
    results = [compare(grid) for grid in grids]
    weights = [_weights(grid, result) for grid, result in zip(grids, results, strict=True)]
    total, count = sum(map(np.sum, weights)), int(sum(map(np.count_nonzero, weights)))
    if not count:
        return
    p_values = [_p_values(grid, result) for grid, result in zip(grids, results, strict=True)]
    chances = [p * total / np.maximum(weight, 1e-9) for p, weight in zip(p_values, weights, strict=True)]
    discoveries = _discoveries(grids, chances)
    for grid, result, p, chance in zip(grids, results, p_values, chances, strict=True):
        for side, row, column in np.argwhere(chance <= TO_STAY.chance * discoveries).tolist():
            yield Insight(
                key=grid.key(side, row, column),
                family=grid.family(side, row, column),
                contrast=grid.contrasts[row],
                view=grid.view,
                column=column,
                days=float(result.days[row, column]),
                difference=float(result.difference[row, column]),
                effect=float(result.effect[row, column]),
                tolerance=float(grid.tolerances[side, row, column]),
                spread=float(result.spread[row, column]),
                p=float(p[side, row, column]),
                chance=float(chance[side, row, column] / discoveries),
                candidates=count,
            )


def _p_values(grid: Grid, result: Comparison) -> Floats:
    """One-sided, by sign, contrast and measurement. Infinite for what could not be told whatever its p."""
    signs = np.array(SIGNS)[:, None, None]
    large = signs * result.difference >= TO_STAY.size * grid.tolerances
    # What is told must not be mostly the work of outliers, drift or the weekday.
    sound = signs * result.effect >= np.abs(result.difference) / 2
    tellable = large & sound & (result.days >= FEWEST_DAYS)
    t = np.abs(result.effect) / result.error
    p: Floats = stdtr(result.freedom, -t, out=np.full(tellable.shape, np.inf), where=tellable)
    return p


def _discoveries(grids: list[Grid], chances: list[Floats]) -> int:
    """Benjamini and Hochberg's step-up: the more topics hold a pattern, the larger the allowance.

    It counts topics, since one pattern passes in dozens of wordings.
    """
    best: dict[str, float] = {}
    for grid, chance in zip(grids, chances, strict=True):
        for entry, least in zip(grid.view.measurements, chance.min(axis=(0, 1)), strict=True):
            best[entry.topic] = min(least, best.get(entry.topic, np.inf))
    ranked = enumerate(sorted(best.values()), start=1)
    return max((rank for rank, chance in ranked if chance <= rank * TO_ENTER.chance), default=1)


def _weights(grid: Grid, result: Comparison) -> Floats:
    shares = np.outer(
        [row.weight for row in grid.contrasts], [entry.weight for entry in grid.view.measurements]
    )
    weights: Floats = shares * (result.days >= FEWEST_DAYS) * np.isfinite(grid.tolerances)
    return weights
