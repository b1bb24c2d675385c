"""A penalised regression that learns from the member's own nights how much each adjustment matters.

A penalty is the noise variance over the variance expected of a coefficient. A term that is surely there is
all but free. One that is rarely there is held back, and so costs little of a short history, until the nights
show that it is needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from devices.daytable import Flags, Floats
from insights.methods.rules.streams import or_zero

FREE = 1e-3
# Chosen by judgement, with the rules' benchmarks in view (docs/figures.md).
TRUST = 0.6  # how many coefficients the expected variance weighs as much as


@dataclass(frozen=True)
class Term:
    columns: Floats  # a row for each day
    penalties: Floats | float
    together: bool = True  # whether its columns matter as one, like the weekdays, or each alone, like habits

    @cached_property
    def expected(self) -> Floats:
        return np.full(self.columns.shape[1], self.penalties)

    @cached_property
    def opens_group(self) -> Flags:
        places = np.arange(self.columns.shape[1])
        return np.equal(places, 0) if self.together else np.full(len(places), True)


@dataclass(frozen=True)
class Fit:
    columns: Floats  # a row for each day, of zeros where the night is unknown
    penalties: Floats
    inverse: Floats  # of the penalised Gram matrix
    freedom: int

    def unexplained(self, targets: Floats, doses: Floats, left_out: list[list[int]]) -> tuple[Floats, Floats]:
        """Regress rows of days on the columns: the shared `targets`, and each set of `doses`.

        Each set leaves out some columns. Returns for each set the sums of products that remain among the
        targets and its doses, and its doses' slopes.
        """
        sets, count, shared = len(doses), doses.shape[1], len(targets)
        crossed = np.empty((sets, shared + count, len(self.penalties)))
        crossed[:, :shared] = targets @ self.columns
        crossed[:, shared:] = (doses.reshape(sets * count, -1) @ self.columns).reshape(sets, count, -1)
        slopes = self._slopes(crossed, left_out)
        products = np.empty((sets, shared + count, shared + count))
        products[:, :shared, :shared] = targets @ targets.T
        products[:, shared:, :shared] = doses @ targets.T
        products[:, :shared, shared:] = products[:, shared:, :shared].mT
        products[:, shared:, shared:] = doses @ doses.mT
        return products - crossed @ slopes.mT, slopes[:, shared:]

    def explained(self, target: Floats, left_out: list[int]) -> Floats:
        """What the columns, less those left out, make of a row of days."""
        fitted: Floats = self.columns @ self._slopes((target @ self.columns)[None, None], [left_out])[0, 0]
        return fitted

    def _slopes(self, crossed: Floats, left_out: list[list[int]]) -> Floats:
        """For each set of rows. Leaving columns out is a small correction to the one inverse."""
        slopes = (crossed.reshape(-1, len(self.inverse)) @ self.inverse).reshape(crossed.shape)
        for size in set(map(len, left_out)) - {0}:
            rows = [at for at, dropped in enumerate(left_out) if len(dropped) == size]
            out = np.array([left_out[at] for at in rows])
            pivots = np.linalg.solve(self.inverse[out[:, :, None], out[:, None]], self.inverse[out])
            slopes[rows] -= np.take_along_axis(slopes[rows], out[:, None], axis=2) @ pivots
        return slopes


def fit(terms: Sequence[Term], outcome: Floats) -> Fit:
    """Rescale each term's penalties by MacKay's evidence update. Unknown nights are left out."""
    known = ~np.isnan(outcome)
    columns, values = np.concatenate([term.columns for term in terms], axis=1), or_zero(outcome)
    columns[~known] = 0
    expected = np.concatenate([term.expected for term in terms])
    groups = np.concatenate([term.opens_group for term in terms]).cumsum()
    gram, crossed = columns.T @ columns, columns.T @ values
    free = expected <= FREE
    freedom = int(np.count_nonzero(known) - np.count_nonzero(free & (gram.diagonal() > 0)))
    root = _root_of_inverse(gram, expected)
    slopes = root @ (crossed @ root)
    noise = (values @ values - slopes @ crossed + 1e-9) / max(freedom, 1)
    seen = np.bincount(groups, expected * slopes**2 / noise)
    room = np.bincount(groups, 1 - expected * np.vecdot(root, root))
    penalties = np.where(free, FREE, expected * ((TRUST + room) / (TRUST + seen))[groups])
    root = _root_of_inverse(gram, penalties)
    return Fit(columns, penalties, root @ root.T, freedom)


def _root_of_inverse(gram: Floats, penalties: Floats) -> Floats:
    """R, where R R' is the penalised matrix's inverse. At this size it takes a third of `inv`'s time."""
    factor, failed = lapack.dpotrf((gram + np.diag(penalties)).T, overwrite_a=1)
    if failed:
        raise np.linalg.LinAlgError("The penalised Gram matrix is not positive definite.")
    root: Floats = lapack.dtrtri(factor, overwrite_c=1)[0]
    return root
