"""The chance of a good night: a beta prior from the member's own guess, updated by each night.

After a blog post by tykiww on beta-binomial inference for sleep, with its slips mended and old nights fading.

Time asleep is in minutes, quality in percent, and a prior's weight in nights.
"""

from dataclasses import dataclass

import numpy as np

from devices.daytable import Floats


@dataclass(frozen=True)
class Beta:
    good: float
    other: float

    @property
    def mean(self) -> float:
        return self.good / (self.good + self.other)

    def interval(self, mass: float) -> tuple[float, float]:
        """The central credible interval."""
        from scipy.special import betaincinv

        low, high = betaincinv(self.good, self.other, [(1 - mass) / 2, (1 + mass) / 2])
        return float(low), float(high)

    def chance_above(self, share: float) -> float:
        from scipy.special import betainc

        return float(betainc(self.other, self.good, 1 - share))

    def density(self, shares: Floats) -> Floats:
        from scipy.special import betaln

        logs = (self.good - 1) * np.log(shares) + (self.other - 1) * np.log1p(-shares)
        return np.asarray(np.exp(logs - betaln(self.good, self.other)))


def from_guess(share: float, nights: float) -> Beta:
    """A prior whose mean is the guess, and which weighs as much as this many nights."""
    return Beta(share * nights, (1 - share) * nights)


def good_nights(asleep: Floats, quality: Floats, least_asleep: float, quality_over: float) -> Floats:
    """1, 0 or NaN for each night. Both must hold, but a night without a score is judged by its length.

    A night whose time asleep is unknown stays unknown even with a low score: counting only those of them
    that fail would drag the estimate down.
    """
    return np.where(np.isnan(asleep), np.nan, (asleep >= least_asleep) & ~(quality <= quality_over))


def chance_of_good_night(good: Floats, prior: Beta, half_life_nights: float) -> list[Beta]:
    """The posterior after each night, oldest first. Old nights fade, recorded or not, so a change shows.

    The guess fades as well, as each recorded night replaces it, but never below one night's worth.
    """
    keep = 0.5 ** (1 / half_life_nights)
    hits = misses = 0.0
    guess, least, posteriors = 1.0, min(1, 1 / (prior.good + prior.other)), []
    for night in good.tolist():
        hits, misses = keep * hits + (night == 1), keep * misses + (night == 0)
        if night in (0, 1):
            guess = max(keep * guess, least)
        posteriors.append(Beta(guess * prior.good + hits, guess * prior.other + misses))
    return posteriors
