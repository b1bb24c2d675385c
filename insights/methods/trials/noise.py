"""The kinds of noise that a member's nights may have: a likeness from night to night, plus a slow drift.

Each part is a first-order autoregression, whose inverse covariance is tridiagonal even with missed nights.
With inverses A and B, A⁻¹ + d B⁻¹ has the inverse A (d A + B)⁻¹ B, so the work is linear in the nights.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dptsv

from devices.daytable import Floats

# These values were chosen with the real cohorts of docs/figures.md in view.
LIKENESS = (0.0, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95)  # some watches smooth resting heart rate
DRIFT = (0.01, 0.04, 0.1, 0.25, 0.6, 1.5)  # its variance, as a multiple of the nights' own
DRIFT_DAYS = 90
KINDS = np.array(list(product(LIKENESS, DRIFT)))
PRIOR = np.tile(0.68 ** np.arange(len(DRIFT)), len(LIKENESS))  # in proportion: more drift is rarer


def cross_products(rows: Floats, days: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """For each kind, with covariance C over `days`: rows C⁻¹ rowsᵀ, and the log determinant of C."""
    likeness, drift = KINDS.T
    nightly, log_nightly = _inverse(likeness, days)
    slow, log_slow = _inverse(np.exp([-1 / DRIFT_DAYS]), days)
    # One tridiagonal system holds all of the kinds, end to end.
    diagonal, beside = (nightly * drift[:, None] + slow).reshape(2, -1)
    left, right = _times(nightly, rows), _times(slow, rows)[:, 0]
    pivots, _, solved, _ = dptsv(diagonal, beside[:-1], left.reshape(len(rows), -1).T)
    log_sum = np.log(pivots).reshape(len(KINDS), -1).sum(axis=1)
    return (solved.T.reshape(left.shape) @ right.T).swapaxes(0, 1), log_sum - log_nightly - log_slow


def _inverse(likeness: Floats, days: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """An autoregression's inverse covariance, as its diagonal and the one beside, and its log determinant."""
    carried = (likeness[:, None] ** np.arange(np.diff(days).max() + 1))[:, np.diff(days)]
    fresh = 1 - carried**2
    bands = np.zeros((2, len(likeness), len(days)))
    bands[0] = 1
    bands[0, :, 1:] /= fresh
    bands[0, :, :-1] += 1 / fresh - 1
    bands[1, :, :-1] = -carried / fresh
    return bands, -np.log(fresh).sum(axis=1)


def _times(bands: Floats, rows: Floats) -> Floats:
    """By row, kind and night."""
    diagonal, beside, rows = bands[0], bands[1, :, :-1], rows[:, None]
    result: Floats = diagonal * rows
    result[..., 1:] += beside * rows[..., :-1]
    result[..., :-1] += beside * rows[..., 1:]
    return result
