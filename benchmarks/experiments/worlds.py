"""Made-up nights, with drift, weekends and missed nights.

An effect of one SD is one standard deviation of the member's nights, all of that variation included.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.figures import Figure
from devices.daytable import Flags, Floats
from insights.methods.trials.effect import without_wild
from insights.methods.trials.follow_up import FORTNIGHT

DAYS_AFTER = 28
LINGERING = 0.97  # of the drift, from one night to the next


@dataclass(frozen=True)
class DriftWorld:
    name: str
    likeness: float = 0.1  # of one night to the next
    drift: float = 0.15  # this and the next two are in deviations of a night's own noise
    season: float = 0.15
    weekend: float = 0.5
    missed: float = 0.1
    skewed: bool = False
    history: int = 112
    slump: int = 0  # days of a real dip of one SD that ends just as the advice comes

    @property
    def variance(self) -> float:
        return 1 + self.drift**2 + self.season**2 / 2 + self.weekend**2 * 10 / 49

    def covariance(self, lags: Floats) -> Floats:
        """Between two nights, weekends apart. Skewed nights are a little less alike than this."""
        season = self.season**2 / 2 * np.cos(2 * np.pi * lags / 365)
        return np.asarray(self.likeness**lags + self.drift**2 * LINGERING**lags + season) / self.variance


MILD, STRONG = DriftWorld("mild drift"), DriftWorld("strong drift", likeness=0.25, drift=0.3, season=0.3)
SHORT = replace(STRONG, name="6 weeks of history", history=42)
RESTLESS = DriftWorld("restless", likeness=0.5, drift=0.5, season=0.5, weekend=1, missed=0.25)
WORLDS = (MILD, STRONG, replace(STRONG, name="skewed", skewed=True), SHORT, RESTLESS)
MONTH = replace(MILD, name="mild drift, 4 weeks of history", history=28)
YEAR = replace(STRONG, name="a year of history", history=364)


def made_up(world: DriftWorld, people: int, days: int, random: np.random.Generator) -> tuple[Floats, Flags]:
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
    nights = noise + world.drift * wander(LINGERING) + world.season * season + world.weekend * weekend
    nights /= np.sqrt(world.variance)
    return np.where(random.random(nights.shape) < world.missed, np.nan, nights), weekend


def drift_figure(name: str, people: Iterable[Floats]) -> Figure:
    """How far one four weeks' mean lies from the next by itself. Independent nights give about 0.27 SD."""
    moves, likeness = [], []
    for own in people:
        nights = pd.Series(without_wild(own))
        means = nights.rolling(DAYS_AFTER, min_periods=FORTNIGHT).mean()[DAYS_AFTER - 1 :]
        moves += list(means.diff(DAYS_AFTER).dropna() / nights.std())
        likeness.append(nights.autocorr())
    measured = (
        f"{np.sqrt(np.mean(np.square(moves))):.2f} SD from one four weeks to the next, "
        f"correlation {np.nanmedian(likeness):.2f} from night to night"
    )
    return Figure(f"drift, {name}", measured)
