"""What a move should gain, from the rule as it was approved."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from devices.daytable import DayTable
from devices.own_measures import is_own
from insights.catalogue.levers import HabitReading, Lever
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.outcomes import BETTER
from insights.catalogue.priorities import PRIORITIES
from insights.facts import EffectFacts, better_and_worse
from insights.methods.plan.situation import Advice
from insights.methods.rules.contexts import contexts

# Chosen by judgement.
UNPROVEN = 0.3  # the worth of advice that rests on no rule, in smallest differences worth telling


@dataclass(frozen=True)
class Gain:
    """In the outcome's unit, with better as positive, against a day on the habit's worse side."""

    outcome: str
    size: float
    margin: float  # half of the 95% interval


def gain_of(advice: Advice, lever: Lever, level: float, days: DayTable) -> Gain | None:
    """None where there is no rule, or the habit tells only on later nights."""
    facts = advice.facts
    if not facts or lever.reading is HabitReading.WEEK_BEFORE:
        return None
    sign = lever.healthy * BETTER[advice.outcome]
    size, margin = sign * facts["effect"], (facts["high"] - facts["low"]) / 2
    if stratum := _matching_stratum(advice, days):
        # The stratum was picked for standing out, so it may promise no more than the whole rule allows.
        size = min(sign * stratum["effect"] * advice.evidence.get("shrink", 1), size + margin)
        margin *= math.sqrt(facts["nights"] / stratum["nights"])
    share = _share(facts, lever, level)
    return Gain(advice.outcome, size * share, margin * share)


def worth(advice: Advice, gain: Gain | None, level: float, weights: Mapping[str, float]) -> float:
    """All of a lever's clear effects, harms too, each on its own scale and by the member's priorities."""
    if not gain or not advice.lever or not advice.facts:
        return UNPROVEN * weights.get(advice.outcome, 1)
    lever, sizes = advice.lever, {gain.outcome: gain.size * advice.facts["probability"]}
    for other in advice.evidence["other_outcomes"]:
        if other["low"] * other["high"] > 0:
            nearest_zero = min(other["low"], other["high"], key=abs)  # these have not met the bar for a rule
            sign = lever.healthy * BETTER[other["outcome"]]
            sizes[other["outcome"]] = sign * nearest_zero * _share(advice.facts, lever, level)
    worths = {
        name: weights.get(name, 1) * size / MEASUREMENTS[name].tolerance for name, size in sizes.items()
    }
    # The outcomes of one priority measure much the same, so only its largest gain and largest harm count.
    groups = [
        *(outcomes for _, outcomes in PRIORITIES.values()),
        *((name,) for name in filter(is_own, worths)),
    ]
    alike = ([0, *(worths.get(name, 0) for name in outcomes)] for outcomes in groups)
    return float(sum(max(each) + min(each) for each in alike))


def together(gains: Iterable[Gain]) -> list[Gain]:
    """By outcome. Each rule was adjusted for the other habits, so the gains of separate levers add."""
    totals: dict[str, Gain] = {}
    for gain in gains:
        so_far = totals.get(gain.outcome, Gain(gain.outcome, 0, 0))
        totals[gain.outcome] = Gain(
            gain.outcome, so_far.size + gain.size, math.hypot(so_far.margin, gain.margin)
        )
    return list(totals.values())


def _share(facts: EffectFacts, lever: Lever, level: float) -> float:
    """How much of the way from the member's worse days to their better ones. Beyond that nothing is known."""
    better, worse = (facts[side]["mean"] for side in better_and_worse(lever.healthy))
    return float(np.clip((level - worse) / (better - worse), 0, 1))


def _matching_stratum(advice: Advice, days: DayTable) -> Mapping[str, float] | None:
    """Of the contexts that change the effect, the most significant stratum that today falls in."""
    days = replace(days, columns={advice.outcome: np.full(len(days), np.nan)} | days.columns)
    live = {found.name: found.levels[-1] for found in contexts(days, advice.outcome, advice.evidence["good"])}
    matches = [
        stratum
        for context in advice.evidence["contexts"]
        if len(context["strata"]) > 1
        for stratum in context["strata"]
        if stratum["bins"][0] <= live.get(context["name"], -1) <= stratum["bins"][1]
    ]
    return min(matches, key=lambda stratum: stratum["p"], default=None)
