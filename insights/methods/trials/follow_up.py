"""How the nights since advice compare with what was to be expected without it.

Advice tends to follow a bad stretch, and bad stretches end by themselves. So bad weeks just before it get a
level of their own, and only a gain over the member's longer run counts. Nights resemble their neighbours and
drift with the seasons, by amounts that a few months cannot pin down, so the fit averages over both.
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from scipy.special import softmax, stdtrit

from devices.daytable import Flags, Floats
from insights.methods.trials.effect import Effect, count, without_wild

HISTORY = 112  # days
FORTNIGHT = 14
FEWEST_NIGHTS = 14  # since the advice, and also before the fortnight that led up to it
LEVEL = 0.90
BAD = {FORTNIGHT: 0.25, 2 * FORTNIGHT: 0.5}  # by days back: deviations under the member's earlier nights
DOUBT = 1.1  # widens the interval after a bad stretch, which hides where the member had drifted to
LIKENESS = (
    0.0,
    0.2,
    0.45,
    0.7,
    0.85,
    0.95,
)  # of one night to the next: some watches smooth resting heart rate
DRIFT = (0.0, 0.03, 0.1, 0.4, 1.5)  # its variance, as a multiple of the nights' own
DRIFT_DAYS = 40


@dataclass(frozen=True)
class Comparison:
    effect: Effect
    plain: float  # the nights since, less the fortnight before: NaN if none of that was recorded


def has_history(before: Floats) -> bool:
    return count(before[:-FORTNIGHT]) >= FEWEST_NIGHTS


def compare(before: Floats, after: Floats, weekend: Flags, outcomes: int = 1) -> Comparison | None:
    """None if there are too few nights. The chance of error is shared among `outcomes`."""
    if not has_history(before) or count(after) < FEWEST_NIGHTS:
        return None
    nights = without_wild(np.concatenate([before, after]))
    days = np.flatnonzero(np.isfinite(nights))
    since = days - len(before)
    designs = [
        _columns(since >= 0, np.ones(len(days), bool), weekend[days], (-length <= since) & (since < 0))
        for length in _stretches(nights[: len(before)])
    ]
    fits = _fit(nights[days], days, designs)
    # A gain must hold however the last weeks are read, and so must a loss.
    reach = float(stdtrit(len(days) - 4, 1 - (1 - LEVEL) / 2 / outcomes))
    size, error = min(fits, key=lambda fit: abs(fit[0]) / fit[1])
    if len({fit[0] > 0 for fit in fits}) > 1:
        error = max(error, abs(size))
    error *= DOUBT if len(designs) > 1 else 1
    lead_up = before[-FORTNIGHT:]
    plain = np.nanmean(after) - np.nanmean(lead_up) if count(lead_up) else np.nan
    return Comparison(Effect(size, reach * error), float(plain))


def _stretches(before: Floats) -> list[int]:
    """How many days a bad stretch may have lasted: none, or back to the start of a fortnight that was bad."""
    lengths = [0]
    for length, bad in BAD.items():
        earlier, fortnight = before[:-length], before[-length:][:FORTNIGHT]
        comparable = count(earlier) >= FEWEST_NIGHTS and count(fortnight)
        if comparable and np.nanmean(fortnight) < np.nanmean(earlier) - bad * np.nanstd(before):
            lengths.append(length)
    return lengths


def _columns(after: Flags, *others: Flags) -> Floats:
    return np.column_stack([after, *(column for column in others if column.any())]).astype(float)


def _fit(nights: Floats, days: NDArray[np.intp], designs: list[Floats]) -> list[tuple[float, float]]:
    """For each design, the first coefficient and its error, weighing each kind of noise by its likelihood."""
    lags, nights = np.abs(days[:, None] - days), nights - nights.mean()
    stacked, edges = np.column_stack([nights, *designs]), np.cumsum([1, *(x.shape[1] for x in designs)])
    roots = [np.linalg.cholesky(by_lag[lags]) for by_lag in _covariances(int(days[-1]) + 1)]
    white = np.stack([solve_triangular(root, stacked, lower=True, check_finite=False) for root in roots])
    spread = np.array([np.log(root.diagonal()).sum() for root in roots])
    fits = []
    for first, last in pairwise(edges):
        y, x = white[:, :, :1], white[:, :, first:last]
        freedom = len(days) - x.shape[2]
        inverse = np.linalg.inv(x.mT @ x + 1e-9 * np.eye(x.shape[2]))
        slopes = inverse @ x.mT @ y
        squares = ((y - x @ slopes) ** 2).sum(axis=(1, 2)) + 1e-9
        likelihood = np.linalg.slogdet(inverse)[1] / 2 - spread - freedom / 2 * np.log(squares)
        weights = softmax(likelihood)
        sizes = slopes[:, 0, 0]
        size = weights @ sizes
        variance = weights @ (squares / freedom * inverse[:, 0, 0] + (sizes - size) ** 2)
        fits.append((float(size), float(np.sqrt(variance))))
    return fits


@cache
def _covariances(length: int) -> list[Floats]:
    lags = np.arange(length)
    return [like**lags + drift * np.exp(-lags / DRIFT_DAYS) for like, drift in product(LIKENESS, DRIFT)]
