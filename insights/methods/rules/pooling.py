"""Empirical Bayes across the practice: how common each effect is, and how large effects tend to be.

A hypothesis has one of a few spreads over the members. In a sparse one, it holds for a share of them, with
one of a few shapes and sizes. In a dense one, nearly everyone has a little of it, and they differ in how
much. How common each spread, shape and size is, is learnt by EM from weak defaults.
"""

from collections.abc import Iterable
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from devices.daytable import Floats
from insights.catalogue.hypotheses import hypotheses
from insights.catalogue.outcomes import OUTCOMES
from insights.methods.rules.effects import SHAPES
from insights.methods.rules.evidence import Evidence, gather
from insights.methods.rules.leaks import corrected_z, mean_effects
from insights.methods.rules.streams import winsorize
from insights.methods.rules.summary import MemberStatistics

PriorData = dict[str, Any]

# The priors and bars were chosen with the simulator and the cohorts in view (docs/figures.md).
# The shares stop short of everyone, so that the practice's evidence never stands in for a member's own.
SHARES = np.array([0.001, 0.02, 0.06, 0.13, 0.25, 0.38, 0.5, 0.6, 0.7])
USUAL_SHARES = np.array([0.33, 0.33, 0.1, 0.07, 0.05, 0.04, 0.04, 0.03, 0.01])
# Residual deviations of the outcome for one of the habit, and how far each size reaches to either side.
SIZES = np.array([0.2, 0.28, 0.38, 0.52, 0.8])
SIZE_DEVIATIONS = np.array([0.02, 0.04, 0.05, 0.09, 0.35])
USUAL_SIZES = np.array([0.25, 0.35, 0.22, 0.12, 0.06])
# A few members cannot teach which sizes are usual. Theirs are scaled down once their days can show smaller
# ones, which the defaults would take for none. In a larger practice those would let a slight bias in.
FEW, LONG_HISTORY, FINER = 5, 110, 0.7  # members; nights' worth; the power of their ratio
USUAL_SHAPES = np.array([0.7, 0.14, 0.1, 0.06])
# The dense spreads: a mean size and its deviation between members.
DENSE = np.array(list(product((0.1, 0.16, 0.24, 0.35, 0.5, 0.7), (0.08, 0.16))))
UNTOUCHED = 0.05  # the share of members who have none of even a dense effect
# The chance of a dense spread, for a pair that the catalogue calls common. No other pair may have one, since
# a slight effect in everyone is just what a slight bias looks like.
USUALLY_DENSE = 0.6
PASSING = 0.07  # the deviation of a member's size from season to season, which later months do not keep
FEELINGS_KEEP = 0.8  # of what is then expected of a feeling, the share that later months kept in SoccerMon
BEYOND_DOUBT = (3.5, 6.0)  # standard errors, over which shrinking fades out
MOST_RAISED = 1.5  # times a member's own size, where the practice says that they were unlucky
SMALLEST = 0.03  # a size under this counts as no effect
BIAS = 0.02  # the deviation, as a size, of what adjustment leaves behind where there is no effect
LOOSENESS = 2.5  # with no effect, z has a variance of about 1 + this / information, measured in simulation
# How many hypotheses, and how many effects, the defaults weigh as much as.
SHARES_WEIGHT, EFFECTS_WEIGHT = 18, 30
# Rules pass while 7.5% are expected to be false, which leaves room under one in ten for a wrong model.
FALSE_SHARE, LOWEST_BAR = 0.075, 0.6
# Rules come whole, so a member alone stops well short of that share. Each of their first few sure rules
# makes up for it, with this much of a false one. Someone with no sure rule gains nothing.
SPARE, SURE, MOST_SPARED = 0.04, 0.95, 5
SPARED_FROM = (50, 90)  # nights' worth over which a few members earn it: with less, chances are too rough
LOWEST_COMMON_BAR = 0.8
ROUNDS = 20
FEWEST_TO_SHOW = 5  # members, before their mean effect is shown to a coach
_KNOWN = {pair.key for pair in hypotheses({}) if pair.outcome in pair.lever.known}
COMMON = {pair.key for pair in hypotheses({}) if pair.outcome in pair.lever.common}
_FEELINGS = {pair.key for pair in hypotheses({}) if OUTCOMES[pair.outcome].next_day}

# What a member's effect may be like: each shape at each size, then a slope from each dense spread.
_KINDS = SHAPES * len(SIZES)
_SHAPE = np.concatenate([np.repeat(np.arange(SHAPES), len(SIZES)), np.zeros(len(DENSE), int)])
_MEAN = np.concatenate([np.tile(SIZES, SHAPES), DENSE[:, 0]])
_DEVIATION = np.concatenate([np.tile(SIZE_DEVIATIONS, SHAPES), DENSE[:, 1]])
_TOUCHED = np.concatenate([SHARES, np.full(len(DENSE), 1 - UNTOUCHED)])  # for each spread


class Posterior(NamedTuple):
    """For each of a member's hypotheses."""

    chances: Floats  # that the effect is real for them
    shrinkage: Floats  # the size to expect, over the size that their days show
    straight: Floats  # the weight to give their slope, against the plain gap between their two sides


class _Readings(NamedTuple):
    """Rows of evidence, under each thing that an effect may be like."""

    ratios: Floats  # how much likelier the evidence is than under no effect
    real: Floats  # the chance, then, that the size is not too small to count
    expected: Floats  # and the z that more days like these would give


def fit_prior(summaries: Iterable[MemberStatistics]) -> PriorData:
    """What the practice's summaries say together, as plain JSON. Their order does not matter."""
    evidence = gather(summaries)
    means, pools = mean_effects(evidence), evidence.rows_by_pool()
    z = corrected_z(evidence, means)
    scale, spare = _for_few(evidence)
    ratios, dense = {}, {}
    for name, rows in pools.items():
        found = _read(z[rows], evidence.information[rows], scale).ratios
        ratios[name] = found[:, :_KINDS].copy()
        dense[name] = np.log(UNTOUCHED + (1 - UNTOUCHED) * found[:, _KINDS:]).sum(axis=0)
    shares, shapes, sizes = USUAL_SHARES, USUAL_SHAPES, USUAL_SIZES
    for _ in range(ROUNDS):
        kinds = np.outer(shapes, sizes).ravel()
        share_counts, kind_counts = SHARES_WEIGHT * USUAL_SHARES, np.zeros(len(kinds))
        for name, ratio in ratios.items():
            likelihoods = 1 + np.outer(ratio @ kinds - 1, SHARES)
            logs = np.concatenate([np.log(likelihoods).sum(axis=0), dense[name]])
            sparse = _believed(expected_spreads(name, shares), logs)[: len(SHARES)]
            share_counts = share_counts + sparse
            kind_counts += kinds * ((1 / likelihoods) @ (sparse * SHARES) @ ratio)
        shares = _normalised(share_counts)
        shapes = _normalised(kind_counts.reshape(SHAPES, -1).sum(axis=1) + EFFECTS_WEIGHT * USUAL_SHAPES)
        sizes = _normalised(kind_counts.reshape(SHAPES, -1).sum(axis=0) + EFFECTS_WEIGHT * USUAL_SIZES)
    kinds = np.outer(shapes, sizes).ravel()
    # The common pairs have a bar of their own, or their many sure rules would buy a low one for the rest.
    described, chances, common = {}, [np.zeros(0)], [np.zeros(0)]
    for name, rows in pools.items():
        readings = _read(z[rows], evidence.information[rows], scale)
        likelihoods = _likelihoods(readings, kinds)
        belief = _believed(expected_spreads(name, shares), np.log(likelihoods).sum(axis=0))
        chance = np.vecdot(_weights(readings, kinds, belief), readings.real)
        (common if name[:-1] in COMMON else chances).append(chance)
        slope = _mean_slope(evidence.slopes[rows]) if len(rows) >= FEWEST_TO_SHOW else None
        described[name] = {"belief": belief.round(5).tolist(), "members": len(rows), "slope": slope}
    return {
        "shares": shares.round(7).tolist(),
        "kinds": kinds.round(6).tolist(),
        "scale": scale,
        "means": means,
        "pools": described,
        "bar": _bar(np.concatenate(chances), spare),
        "common_bar": max(_bar(np.concatenate(common), spare), LOWEST_COMMON_BAR),
    }


def posterior(summary: MemberStatistics, prior: PriorData) -> Posterior:
    """A pool's belief already counts the member, so their evidence does not move it a second time.

    For a newcomer that errs on the side of doubt until the next fit.
    """
    evidence, kinds = gather([summary]), np.array(prior["kinds"])
    readings = _read(corrected_z(evidence, prior["means"]), evidence.information, prior.get("scale", 1))
    logs = np.log(_likelihoods(readings, kinds))
    beliefs = [
        _belief_of(prior["pools"][name])
        if name in prior["pools"]
        else _believed(expected_spreads(name, np.array(prior["shares"])), logs[at])
        for at, name in enumerate(evidence.names)
    ]
    weights = _weights(readings, kinds, np.array(beliefs))
    real = weights.sum(axis=1) + 1e-300
    shown = np.vecdot(weights, evidence.z[:, _SHAPE]) / real
    shrinkage = (np.vecdot(weights, readings.expected) / np.maximum(shown, 0.1)).clip(0, MOST_RAISED)
    shrinkage *= [FEELINGS_KEEP if name[:-1] in _FEELINGS else 1 for name in evidence.names]
    # A member whose effect is beyond doubt was not picked for their luck, and may be like nobody else.
    beyond_doubt = np.interp(evidence.z.max(axis=1), BEYOND_DOUBT, (0, 1))
    shrinkage += beyond_doubt * (1 - shrinkage)
    straight = (1 - beyond_doubt) * (weights @ (_SHAPE == 0)) / real
    return Posterior(np.vecdot(weights, readings.real), shrinkage, straight)


def share_touched(pool: dict[str, Any]) -> float:
    """Of the members, for whom a pool's effect seems to hold."""
    real = np.concatenate([np.ones(len(SHARES)), ndtr((DENSE[:, 0] - SMALLEST) / DENSE[:, 1])])
    return float(_belief_of(pool) @ (_TOUCHED * real))


def expected_spreads(name: str, shares: Floats) -> Floats:
    """A well-established effect starts out likelier to be common, which matters in a small practice."""
    sparse = _normalised(shares * (1 + 4 * SHARES)) if name[:-1] in _KNOWN else shares
    dense = USUALLY_DENSE if name[:-1] in COMMON else 0
    return np.concatenate([(1 - dense) * sparse, np.full(len(DENSE), dense / len(DENSE))])


def _belief_of(pool: dict[str, Any]) -> Floats:
    """A prior that an earlier release fitted has only the sparse spreads."""
    return np.array(pool["belief"] + [0] * (len(_TOUCHED) - len(pool["belief"])))


def _for_few(evidence: Evidence) -> tuple[float, float]:
    """The scale of the sparse sizes, and the spare for a sure rule. A few members' follow their history."""
    if not 0 < np.bincount(evidence.pools).max(initial=0) < FEW:
        return 1, SPARE
    nights = float(np.median(evidence.information[:, 0]))
    scale = (LONG_HISTORY / max(nights, LONG_HISTORY)) ** FINER
    return round(scale, 2), float(np.interp(nights, SPARED_FROM, (0, SPARE)))


def _read(z: Floats, information: Floats, scale: float) -> _Readings:
    z, information = z[:, _SHAPE], np.maximum(information[:, _SHAPE], 1)
    noise = 1 + LOOSENESS / information + BIAS**2 * information
    scales = np.repeat([scale, 1], [_KINDS, len(DENSE)])
    mean, between = np.sqrt(information) * (scales * _MEAN), information * (scales * _DEVIATION) ** 2
    logs = (z**2 / noise - (z - mean) ** 2 / (noise + between) - np.log1p(between / noise)) / 2
    trust = between / (between + noise)
    expected = mean + trust * (z - mean)
    real = ndtr((expected - SMALLEST * np.sqrt(information)) / np.sqrt(trust * noise))
    expected[:, _KINDS:] -= (PASSING / DENSE[:, 1]) ** 2 * (trust * (z - mean))[:, _KINDS:]
    return _Readings(np.exp(logs.clip(-40, 600)), real, expected)


def _likelihoods(readings: _Readings, kinds: Floats) -> Floats:
    """For each row and spread, against no effect in anyone."""
    sparse = np.repeat((readings.ratios[:, :_KINDS] @ kinds)[:, None], len(SHARES), axis=1)
    likelihoods: Floats = 1 - _TOUCHED + _TOUCHED * np.hstack([sparse, readings.ratios[:, _KINDS:]])
    return likelihoods


def _weights(readings: _Readings, kinds: Floats, belief: Floats) -> Floats:
    """For each row, the chance of each thing that its effect may be like. The rest is the chance of none."""
    by_spread = belief * _TOUCHED / _likelihoods(readings, kinds)
    sparse = by_spread[:, : len(SHARES)].sum(axis=1, keepdims=True) * kinds
    weights: Floats = readings.ratios * np.hstack([sparse, by_spread[:, len(SHARES) :]])
    return weights


def _believed(before: Floats, log_likelihoods: Floats) -> Floats:
    logs = np.where(before > 0, np.log(np.maximum(before, 1e-300)) + log_likelihoods, -np.inf)
    return _normalised(np.exp(logs - logs.max()))


def _mean_slope(slopes: Floats) -> float:
    """Tamed, since a habit that hardly varies has a slope of any size. Summed exactly, so in any order."""
    return float(f"{fmean(winsorize(slopes)):.3g}")


def _bar(chances: Floats, spare: float) -> float:
    """The lowest probability at which all rules that pass are still expected to be under the false share."""
    surest = np.sort(chances[chances >= LOWEST_BAR])[::-1]
    spare *= min(int((surest > SURE).sum()), MOST_SPARED)
    room = np.cumsum(np.append(spare, surest - (1 - FALSE_SHARE)))  # after none, one, two ... have passed
    passing = int(np.flatnonzero(room >= 0)[-1])
    one_more = max(1 - FALSE_SHARE - room[passing], LOWEST_BAR)
    # A little under the last to pass, since the stored prior is rounded.
    return round(float(min(one_more, surest[:passing].min(initial=1) - 0.002)), 3)


def _normalised(weights: Floats) -> Floats:
    return weights / float(weights.sum())
