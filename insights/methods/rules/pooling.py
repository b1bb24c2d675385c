"""Empirical Bayes across the practice: how common each effect is, and how large effects tend to be.

A hypothesis holds for a share of members. Where it holds, it has one of a few shapes and sizes. The spread
of shares over hypotheses, and of shapes and sizes over effects, is learnt by EM from weak defaults.
"""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

import numpy as np

from devices.daytable import Floats
from insights.catalogue.hypotheses import hypotheses
from insights.methods.rules.effects import SHAPES
from insights.methods.rules.evidence import gather
from insights.methods.rules.leaks import corrected_z, mean_effects
from insights.methods.rules.streams import winsorize
from insights.methods.rules.summary import MemberStatistics

PriorData = dict[str, Any]

# The priors and bars were chosen with the simulator and the cohorts in view (docs/figures.md). The false
# share leaves room under the target of one false rule in ten.
# The shares stop short of everyone, so that the practice's evidence never stands in for a member's own.
SHARES = np.array([0.001, 0.02, 0.06, 0.13, 0.25, 0.38, 0.5, 0.6, 0.7])
USUAL_SHARES = np.array([0.33, 0.33, 0.1, 0.07, 0.05, 0.04, 0.04, 0.03, 0.01])
# Residual deviations of the outcome for one of the habit. Anything smaller is not told from a slight bias.
SIZES = np.array([0.2, 0.28, 0.38, 0.52, 0.8])
USUAL_SIZES = np.array([0.25, 0.35, 0.22, 0.12, 0.06])
USUAL_SHAPES = np.array([0.7, 0.14, 0.1, 0.06])
BIAS = 0.02  # the deviation, as a size, of what adjustment leaves behind where there is no effect
LOOSENESS = 2.5  # with no effect, z has a variance of about 1 + this / information, measured in simulation
# How many hypotheses, and how many effects, the defaults weigh as much as.
SHARES_WEIGHT, EFFECTS_WEIGHT = 18, 30
# Rules pass while 7.5% are expected to be false, which leaves room under one in ten for a wrong model.
FALSE_SHARE, LOWEST_BAR = 0.075, 0.6
ROUNDS = 20
FEWEST_TO_SHOW = 5  # members, before their mean effect is shown to a coach
_KNOWN = {pair.key for pair in hypotheses({}) if pair.outcome in pair.lever.known}


def fit_prior(summaries: Iterable[MemberStatistics]) -> PriorData:
    """What the practice's summaries say together, as plain JSON. Their order does not matter."""
    evidence = gather(summaries)
    means, pools = mean_effects(evidence), evidence.rows_by_pool()
    z = corrected_z(evidence, means)
    ratios = {name: likelihood_ratios(z[rows], evidence.information[rows]) for name, rows in pools.items()}
    shares, shapes, sizes = USUAL_SHARES, USUAL_SHAPES, USUAL_SIZES
    for _ in range(ROUNDS):
        kinds = np.outer(shapes, sizes).ravel()
        share_counts, kind_counts = SHARES_WEIGHT * USUAL_SHARES, np.zeros(len(kinds))
        for name, ratio in ratios.items():
            belief, weights = _update(expected_shares(name, shares), ratio @ kinds)
            share_counts = share_counts + belief
            kind_counts += kinds * (weights @ ratio)
        shares = _normalised(share_counts)
        shapes = _normalised(kind_counts.reshape(SHAPES, -1).sum(axis=1) + EFFECTS_WEIGHT * USUAL_SHAPES)
        sizes = _normalised(kind_counts.reshape(SHAPES, -1).sum(axis=0) + EFFECTS_WEIGHT * USUAL_SIZES)
    kinds = np.outer(shapes, sizes).ravel()
    described, chances = {}, [np.zeros(0)]
    for name, rows in pools.items():
        factors = ratios[name] @ kinds
        belief, weights = _update(expected_shares(name, shares), factors)
        chances.append(factors * weights)
        slope = _mean_slope(evidence.slopes[rows]) if len(rows) >= FEWEST_TO_SHOW else None
        described[name] = {"belief": belief.round(5).tolist(), "members": len(rows), "slope": slope}
    return {
        "shares": shares.round(7).tolist(),
        "kinds": kinds.round(6).tolist(),
        "means": means,
        "pools": described,
        "bar": _bar(np.concatenate(chances)),
    }


def probabilities(summary: MemberStatistics, prior: PriorData) -> Floats:
    """For each of the summary's hypotheses, the chance that its effect is real for this member.

    A pool's belief already counts the member, so their evidence does not move it a second time. For a
    newcomer that errs on the side of doubt until the next fit.
    """
    evidence = gather([summary])
    factors = likelihood_ratios(corrected_z(evidence, prior["means"]), evidence.information) @ prior["kinds"]
    beliefs = [
        prior["pools"][name]["belief"]
        if name in prior["pools"]
        else _update(expected_shares(name, np.array(prior["shares"])), factors[at : at + 1])[0]
        for at, name in enumerate(evidence.names)
    ]
    odds = np.outer(factors, SHARES / (1 - SHARES))
    return np.asarray(np.average(odds / (1 + odds), axis=1, weights=np.array(beliefs)))


def expected_shares(name: str, shares: Floats) -> Floats:
    """A well-established effect starts out likelier to be common, which matters in a small practice."""
    return _normalised(shares * (1 + 4 * SHARES)) if name[:-1] in _KNOWN else shares


def likelihood_ratios(z: Floats, information: Floats) -> Floats:
    """For each row, how much likelier its evidence is under each shape and size than under no effect."""
    spread = (1 + LOOSENESS / np.maximum(information, 1) + BIAS**2 * information)[..., None]
    expected = np.sqrt(information)[..., None] * SIZES
    logs = (z[..., None] * expected - expected**2 / 2) / spread
    ratios: Floats = np.exp(logs.clip(-40, 40)).reshape(len(z), -1)
    return ratios


def _update(belief: Floats, factors: Floats) -> tuple[Floats, Floats]:
    """The belief in each share after members' Bayes factors, and each one's chance over its factor."""
    likelihoods = 1 + np.outer(factors - 1, SHARES)
    logs = np.log(belief) + np.log(likelihoods).sum(axis=0)
    after = _normalised(np.exp(logs - logs.max()))
    return after, (1 / likelihoods) @ (after * SHARES)


def _mean_slope(slopes: Floats) -> float:
    """Tamed, since a habit that hardly varies has a slope of any size. Summed exactly, so in any order."""
    return float(f"{fmean(winsorize(slopes)):.3g}")


def _bar(chances: Floats) -> float:
    """The lowest probability at which all rules that pass are still expected to be under the false share."""
    surest = np.sort(chances[chances >= LOWEST_BAR])[::-1]
    room = np.cumsum(np.append(0, surest - (1 - FALSE_SHARE)))  # after none, one, two ... have passed
    passing = int(np.flatnonzero(room >= 0)[-1])
    one_more = max(1 - FALSE_SHARE - room[passing], LOWEST_BAR)
    # A little under the last to pass, since the stored prior is rounded.
    return round(float(min(one_more, surest[:passing].min(initial=1) - 0.002)), 3)


def _normalised(weights: Floats) -> Floats:
    return weights / float(weights.sum())
