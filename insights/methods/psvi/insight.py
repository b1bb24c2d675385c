"""A candidate that the data supports, and the questions that are asked of it one at a time."""

import math
from dataclasses import dataclass
from functools import cached_property
from operator import sub
from typing import NamedTuple

import numpy as np

from devices.daytable import Flags, Floats
from insights.catalogue.contexts import Form
from insights.catalogue.families import Family
from insights.catalogue.families.family import News
from insights.catalogue.measurements import Measurement
from insights.methods.psvi.contrasts import Contrast
from insights.methods.psvi.series import Series

# A pattern may have ended this many days ago.
_WEEKLY = (42, 56, 70, 91, 126, 182)
# These values were chosen by judgement, with the insights' benchmarks in view (docs/figures.md).
ENDINGS = {"weekday": _WEEKLY, "context": _WEEKLY, "period": (7, 14), "benchmark": (14, 28)}
ODDS_OF_LASTING = 30
RECENT = 91  # days
# A device's bias cancels when members are compared with themselves, but not against a guideline.
TRUST_AGAINST_GUIDELINE = 0.85


class SideGap(NamedTuple):
    effect: float  # positive where it agrees with the insight
    error: float  # the standard error


@dataclass(frozen=True)
class Insight:
    key: str
    family: Family
    contrast: Contrast
    view: Series
    column: int
    days: float  # on the thinner side
    difference: float
    effect: float
    tolerance: float
    spread: float
    p: float  # one-sided, of this test alone
    chance: float  # p, corrected for the number of candidates
    candidates: int

    @property
    def measurement(self) -> Measurement:
        return self.view.measurements[self.column]

    @property
    def sign(self) -> int:
        return 1 if self.difference > 0 else -1

    @property
    def coverage(self) -> float:
        return 1 - math.exp(-self.days / 6)

    @property
    def size(self) -> float:
        """A sigmoid of the logarithm of difference over tolerance: 0.5 at the tolerance, and never flat."""
        # A quiet Monday is no smaller for the quiet weekend among the "other days".
        ratio = max(abs(self.difference), abs(self.effect)) / self.tolerance
        if self.family.kind != "benchmark":
            return ratio**2 / (1 + ratio**2)
        if self.family.news is News.BETTER:  # meeting a guideline twice over is no more worth telling
            ratio = min(ratio, 1)
        return TRUST_AGAINST_GUIDELINE * ratio**2 / (1 + ratio**2)

    @cached_property
    def lasting(self) -> float:
        """The chance that it still holds, against its having ended some weeks ago."""
        log_odds_ended = -50.0
        for days in ENDINGS[self.family.kind]:
            (was, was_error), (now, error) = self._before_and_in_last(days)
            if was > now and math.isfinite(error + was_error):
                misfit_if_steady = (was - now) ** 2 / (was_error**2 + error**2)
                log_odds_ended = max(log_odds_ended, (misfit_if_steady - (now / error) ** 2) / 2)
        return 1 / (1 + math.exp(min(log_odds_ended, 50)) / ODDS_OF_LASTING)

    @cached_property
    def recent(self) -> float:
        """The share of its effect that the latest 13 weeks show: none, if they hold too few of its days."""
        return self._before_and_in_last(RECENT)[1].effect / abs(self.effect)

    @cached_property
    def borrowed(self) -> bool:
        """Whether one weekday on the other side makes it. Quiet Mondays do not make a busy weekend."""
        if self.contrast.form not in (Form.DAYS, Form.WEEKEND):
            return False
        count_a, total_a, count, total = self._running[-1].tolist()
        cycle = np.arange(len(self.contrast.a)) % 7
        by_weekday = (np.bincount(cycle, row * self.contrast.peers, 7).tolist() for row in self._tallies)
        return any(
            self._gap(count_a, total_a, count - its_count, total - its_total).effect < abs(self.effect) / 2
            for its_count, its_total in zip(*by_weekday, strict=True)
        )

    @property
    def confidence(self) -> float:
        return self.coverage * (1 - self.chance) * self.size * self.lasting

    def gap(self, a: Flags, b: Flags) -> SideGap:
        """The effect between other days than its own."""
        return self._gap(*(self._tallies @ a).tolist(), *(self._tallies @ b).tolist())

    @cached_property
    def _tallies(self) -> Floats:
        """For each day, whether it is known and its signal. Summed over some days, they give the mean."""
        return np.array([self.view.known[:, self.column], self.view.signal[:, self.column]])

    @cached_property
    def _running(self) -> Floats:
        """For each day, the tallies of side a and then of its peers, summed up to that day."""
        return (
            np.concatenate([self._tallies * self.contrast.a, self._tallies * self.contrast.peers]).cumsum(1).T
        )

    def _before_and_in_last(self, days: int) -> tuple[SideGap, SideGap]:
        whole = self._running[-1].tolist()
        early = self._running[-1 - days].tolist() if days < len(self._running) else [0.0] * 4
        late = list(map(sub, whole, early))
        if self.contrast.form is Form.PERIOD:  # its other side lies wholly in the past
            late[2:] = whole[2:]
        return self._gap(*early), self._gap(*late)

    def _gap(self, count_a: float, total_a: float, count_b: float, total_b: float) -> SideGap:
        if self.family.kind == "benchmark":  # the guideline is exact, and is already taken off the signal
            count_b, total_b = math.inf, 0
        if count_a < 3 or count_b < 3:
            return SideGap(0.0, math.inf)
        effect = total_a / count_a - total_b / count_b
        return SideGap(self.sign * effect, self.spread * math.sqrt(1 / count_a + 1 / count_b))
