"""One member's own evidence for each hypothesis: an adjusted test, and the effect in real units."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from devices.daytable import DayTable, Flags, Floats
from devices.metrics import is_yes_no, metric
from insights.catalogue.hypotheses import Hypothesis, inseparable
from insights.catalogue.levers import HabitReading, Lever
from insights.methods.rules.design import Design, build_designs
from insights.methods.rules.streams import (
    cuts,
    lever_stream,
    or_zero,
    outcome_stream,
    standardised,
    winsorize,
    within_limit,
)
from insights.methods.time_in_bed import shift_nights, suits

SHAPES = 4  # a steady slope, and a step at each of the three cuts
FEWEST_A_SIDE = 5  # nights, by judgement
TRIGGER = 0.2  # for a risk, the outer cuts leave this share of days beyond them, and not a quarter

# Places in the residual products: the outcome as scores and in its unit, a lever's shapes, and its two sides.
_SCORES, _VALUES, _SLOPE, _SHAPES, _SIDES = 0, 1, 2, slice(2, -1), -1


class Exposure(NamedTuple):
    """A lever through the member's days."""

    stream: Floats  # 0 where unknown
    more: Flags  # the nights above the middle cut
    less: Flags
    shapes: Floats  # a row for each shape, with deviation 1
    inseparable: list[int]  # the design's columns that its test leaves out


class EffectEstimate(NamedTuple):
    hypothesis: Hypothesis
    design: Design
    exposure: Exposure
    more: Flags  # as in the exposure, where the outcome is known too
    less: Flags
    z: list[float]  # for each shape; positive in the safe direction
    information: list[float]  # for each shape, the nights' worth that adjustment leaves
    leaks: list[float]  # for each confounder, how far z would move if it had an effect of size 1
    step: float  # the habit on nights with more of it, minus on nights with less
    effect: float  # the same for the outcome, adjusted, in its unit
    margin: float  # half of the effect's 95% interval
    by_slope: float  # the effect, if the outcome lies on a straight line
    slope: float  # the outcome, in its unit, for one deviation of the habit


def estimates(table: DayTable, hypotheses: Sequence[Hypothesis]) -> list[EffectEstimate]:
    """Test each hypothesis for which the member has enough nights on both sides."""
    designs = build_designs(table, hypotheses)
    return [estimate for design in designs for estimate in _estimates(table, design, hypotheses)]


def _estimates(table: DayTable, design: Design, hypotheses: Sequence[Hypothesis]) -> Iterator[EffectEstimate]:
    hypotheses = [p for p in hypotheses if p.outcome in design.outcomes and p.lever.habit in table.columns]
    levers = {pair.lever.key: pair.lever for pair in hypotheses}
    exposures = {key: found for key, lever in levers.items() if (found := _expose(table, design, lever))}
    for outcome in design.outcomes:
        if pairs := [pair for pair in hypotheses if pair.outcome == outcome and pair.lever.key in exposures]:
            tested = _test(table, design, pairs, [exposures[pair.lever.key] for pair in pairs])
            yield from (_as_a_risk(table, each) for each in tested) if is_yes_no(outcome) else tested


def _as_a_risk(table: DayTable, estimate: EffectEstimate) -> EffectEstimate:
    """A trigger lies at one end of a habit, like the shortest nights, so it parts at the clearest cut.

    It is told in plain counts, so it has no effect unless those point the same way.
    """
    pair, exposure = estimate.hypothesis, estimate.exposure
    above = exposure.shapes[1 + int(np.argmax(estimate.z[1:]))] > 0
    known = exposure.more | exposure.less
    parted = exposure._replace(more=known & above, less=known & ~above)
    estimate = next(_test(table, estimate.design, [pair], [parted]), estimate)
    happened = outcome_stream(table, pair.outcome)
    plain = happened[estimate.more].mean() - happened[estimate.less].mean()
    return estimate if plain * estimate.effect > 0 else estimate._replace(effect=0.0)


def adjusted_nights(table: DayTable, estimate: EffectEstimate) -> Floats:
    """The outcome with all else evened out. Its means on the two sides differ by the effect."""
    outcome, design, exposure = estimate.hypothesis.outcome, estimate.design, estimate.exposure
    known = ~np.isnan(design.outcomes[outcome])
    if is_yes_no(outcome):  # there is no such thing as part of an attack
        return np.where(known, outcome_stream(table, outcome), np.nan)
    adjusted = np.zeros(len(table))
    adjusted[known] = winsorize(outcome_stream(table, outcome)[known])
    unexplained = adjusted - estimate.slope * exposure.shapes[0] * known
    background = design.fits[outcome].explained(unexplained, exposure.inseparable)
    adjusted = np.where(known, adjusted - background + background[known].mean(), np.nan)
    return adjusted.clip(metric(outcome).low, metric(outcome).high)


def _sides(more: Flags, less: Flags) -> Floats:
    """Centred, one apart, and 0 on the nights that are on neither side."""
    either = more | less
    sides: Floats = more - either * (
        more.sum(-1, keepdims=True) / np.maximum(either.sum(-1, keepdims=True), 1)
    )
    return sides


def _expose(table: DayTable, design: Design, lever: Lever) -> Exposure | None:
    recorded = lever_stream(table, lever)
    if lever.adds_time_in_bed:
        if not suits(table, lever.habit):
            return None
        recorded = np.where(shift_nights(table), np.nan, recorded)
    stream = within_limit(recorded, lever)
    known = ~np.isnan(stream)
    values = stream[known]
    if len(values) < 2 * FEWEST_A_SIDE or values.min() == values.max():
        return None
    thresholds = cuts(values, TRIGGER) if all(map(is_yes_no, design.outcomes)) else cuts(values)
    above = values > thresholds[:, None]
    share = above.sum(axis=1, keepdims=True) / len(values)
    shapes = np.zeros((SHAPES, len(table)))
    shapes[0] = or_zero(standardised(stream))
    shapes[1:] = known * ((stream > thresholds[:, None]) - share) / np.sqrt(share * (1 - share))
    if lever.reading is HabitReading.THAT_DAY and lever.habit in design.confounders and not lever.is_a_time:
        guessed = ~known * design.terms[0].columns[:, design.confounders.index(lever.habit)]
        shapes += (shapes @ shapes[0] / len(values))[:, None] * guessed
    same = inseparable(lever)
    left_out = [at for at, name in enumerate(design.confounders) if name in same]
    return Exposure(or_zero(recorded), stream > thresholds[0], stream <= thresholds[0], shapes, left_out)


def _test(
    table: DayTable, design: Design, pairs: list[Hypothesis], exposures: list[Exposure]
) -> Iterator[EffectEstimate]:
    """All of one outcome's levers at once. Nights without the outcome are zeros, and so count for nothing."""
    outcome = pairs[0].outcome
    known, fit = ~np.isnan(design.outcomes[outcome]), design.fits[outcome]
    if (freedom := fit.freedom - 1) < FEWEST_A_SIDE:
        return
    more, less = np.array([[exposure.more, exposure.less] for exposure in exposures]).swapaxes(0, 1) & known
    enough = np.minimum(more.sum(axis=1), less.sum(axis=1)) >= FEWEST_A_SIDE
    sides = _sides(more, less)
    values = winsorize(outcome_stream(table, outcome)[known])
    targets = np.zeros((2, len(table)))  # the outcome as scores, and in its unit
    targets[:, known] = design.outcomes[outcome][known], values - values.mean()
    doses = np.concatenate(
        [np.array([exposure.shapes for exposure in exposures]) * known, sides[:, None]], axis=1
    )
    residual, slopes = fit.unexplained(targets, doses, [exposure.inseparable for exposure in exposures])
    squares = np.maximum(residual.diagonal(axis1=1, axis2=2), 1e-9)
    information = squares[:, _SHAPES]
    safe = np.array([[pair.direction] for pair in pairs])
    partial_correlation = safe * residual[:, _SCORES, _SHAPES] / np.sqrt(squares[:, [_SCORES]] * information)
    explained = np.minimum(partial_correlation**2, 0.999)
    z = np.sign(partial_correlation) * np.sqrt(-(freedom - 0.5) * np.log1p(-explained))
    leaks = (safe * fit.penalties * slopes[:, 0] / np.sqrt(information[:, :1]))[:, : len(design.confounders)]
    steps = np.vecdot(sides, [exposure.stream for exposure in exposures]) / (np.vecdot(sides, sides) + 1e-9)
    # The two sides are compared once all else is evened out along the slope. Regressing on the sides
    # instead would credit the weekend with the part of a late night that lies beyond the cut.
    slope, weight = residual[:, _VALUES, _SLOPE] / information[:, 0], np.vecdot(sides, sides) + 1e-9
    reach, shared = np.vecdot(sides, doses[:, 0]) / weight, residual[:, _SLOPE, _SIDES]
    effects = slope * reach + (residual[:, _VALUES, _SIDES] - slope * shared) / weight
    noise = np.maximum(squares[:, _VALUES] - slope**2 * information[:, 0], 0) / freedom
    off_the_line = np.maximum(squares[:, _SIDES] - shared**2 / information[:, 0], 0)
    errors = np.sqrt(noise * (reach**2 / information[:, 0] + off_the_line / weight**2))
    numbers = (
        z.round(2),
        information.round(1),
        leaks.round(1),
        steps,
        effects,
        stdtrit(freedom, 0.975) * errors,
        slope * reach,
        slope,
    )
    rows = zip(
        pairs,
        [design] * len(pairs),
        exposures,
        more,
        less,
        *(column.tolist() for column in numbers),
        strict=True,
    )
    yield from compress(map(EffectEstimate._make, rows), enough)
