"""A verdict with the nights behind it, ready to store."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from accounts.kinds import Kind
from devices.daytable import DayTable, Flags, Floats
from devices.metrics import in_order, is_tag, metric
from devices.sources import OWN, RECALLED, SPREADSHEET
from devices.units import Units
from insights.catalogue.hypotheses import CONFOUNDERS, Hypothesis, inseparable, outcomes_of
from insights.catalogue.outcomes import ASLEEP, AWAKE, AWAKENINGS, EFFICIENCY, LATENCY, OUTCOMES
from insights.catalogue.phrases import contrast
from insights.drafts import Draft
from insights.facts import Particulars, RuleFacts, is_rule
from insights.methods.cycle import cycle_metrics
from insights.methods.rules.contexts import RuleContext, contexts, good_night
from insights.methods.rules.effects import EffectEstimate, adjusted_nights, estimates
from insights.methods.rules.forecast import expect_next_night
from insights.methods.rules.judging import RuleVerdict
from insights.methods.rules.particulars import hard_day, particulars
from insights.methods.rules.strata import average_effect, stratify
from insights.methods.rules.streams import within_limit

# Stricter than the paper's level, by judgement.
CONTEXT_LEVEL = 0.01  # with up to nine contexts, 0.05 would split a third of rules by chance
LATEST, FURTHEST = 21, 60  # a bedtime's target is at most this many minutes before that of the latest nights
ANSWERED = 0.25  # of a rule's nights, by judgement
IN_A_DIARY = (ASLEEP, AWAKE, AWAKENINGS, EFFICIENCY, LATENCY)


class OutcomeContexts(NamedTuple):
    """What all rules about one outcome share."""

    good: float
    contexts: list[RuleContext]
    next_night: float


def draft_rules(table: DayTable, verdicts: Sequence[RuleVerdict]) -> list[Draft]:
    """One draft for each verdict. `table` is the one that the verdicts' summary was made from."""
    levers = dict.fromkeys(verdict.hypothesis.lever for verdict in verdicts)
    pairs = [Hypothesis(lever, outcome) for lever in levers for outcome in outcomes_of(lever, table.columns)]
    found = {estimate.hypothesis.key: estimate for estimate in estimates(table, pairs)}
    tested = [verdict for verdict in verdicts if verdict.key in found]
    outcomes = {name: _outcome(table, name) for name in {verdict.hypothesis.outcome for verdict in tested}}
    return [
        with_verdict(_draft(table, found[v.key], found, outcomes[v.hypothesis.outcome]), v) for v in tested
    ]


def with_verdict(draft: Draft, verdict: RuleVerdict) -> Draft:
    """Add what depends on the practice. A new prior changes only this, and so needs no days."""
    assert is_rule(draft.facts)
    probability = min(round(verdict.probability, 3), 0.999)
    practice = {
        "members": verdict.members,
        "share": verdict.share and round(verdict.share, 2),
        "effect": verdict.slope and _rounded(verdict.slope * draft.evidence["step"]),
    }
    own = draft.evidence["own"]
    luck = own["effect"] - verdict.effect
    size = draft.evidence["size"] * abs(verdict.effect / own["effect"]) if own["effect"] else 0
    facts = draft.facts.copy()
    facts["probability"] = probability
    facts["effect"], facts["low"], facts["high"] = (
        _rounded(own[end] - luck) for end in ("effect", "low", "high")
    )
    return replace(
        draft,
        confidence=probability,
        priority=round(verdict.probability * min(1, 0.4 + 0.6 * size), 3),
        facts=facts,
        evidence=draft.evidence | {"practice": practice, "shrink": verdict.shrink},
    )


def _outcome(table: DayTable, name: str) -> OutcomeContexts:
    good = good_night(table, name)
    varied = [context for context in contexts(table, name, good) if context.varies]
    return OutcomeContexts(good, varied, expect_next_night(table, name))


def _draft(
    table: DayTable,
    estimate: EffectEstimate,
    found: dict[str, EffectEstimate],
    outcome: OutcomeContexts,
) -> Draft:
    """The member's own part of a rule."""
    pair, lever, design = estimate.hypothesis, estimate.hypothesis.lever, estimate.design
    nights = adjusted_nights(table, estimate)
    others = [other for other in found.values() if other.hypothesis.lever == lever and other is not estimate]
    split = _contexts(estimate, nights, outcome.contexts)
    evidence = {
        "start": str(table.dates[0]),
        "more": _nights(nights, estimate.more),
        "less": _nights(nights, estimate.less),
        "own": _interval(estimate),
        "step": _rounded(estimate.step),
        "size": _rounded(abs(estimate.effect) / (nights[~np.isnan(nights)].std() + 1e-9)),
        "adjusted_for": [name for name in design.confounders if name not in inseparable(lever)],
        "by_phase": bool(cycle_metrics(table)),
        "not_recorded": _not_recorded(table, pair),
        "roster": design.roster,
        "devices": len(set(design.stretches[pair.outcome][estimate.more | estimate.less].tolist())),
        "good": outcome.good,
        "contexts": split,
        "next_night": _next_night(table, estimate, outcome.next_night),
        "other_outcomes": [{"outcome": other.hypothesis.outcome} | _interval(other) for other in others],
        "one_morning": _from_one_morning(table, estimate),
    }
    read = [context["metric"] for context in split] + [other.hypothesis.outcome for other in others]
    metrics = tuple(
        in_order([lever.habit, *design.confounders, *design.outcomes, *read, *cycle_metrics(table)])
    )
    facts = _facts(estimate, particulars(table, estimate))
    return Draft(pair.key, pair.key, lever.key, metrics, 0, 0, facts, evidence)


def _from_one_morning(table: DayTable, estimate: EffectEstimate) -> bool:
    """Whether one form may have given both sides, so that a good morning could colour both answers."""
    pair, nights = estimate.hypothesis, estimate.more | estimate.less
    habit = pair.lever.habit
    felt = OUTCOMES[pair.outcome].felt or (
        pair.outcome in IN_A_DIARY and _answered(table, pair.outcome, nights)
    )
    # No device knows a tag, nor the effort in a load.
    return felt and (is_tag(habit) or pair.lever.spaces_out or _answered(table, habit, nights))


def _answered(table: DayTable, name: str, nights: Flags) -> bool:
    """Whether the member gave this themselves, on enough of these nights to matter."""
    names = table.source_names.get(name, [SPREADSHEET])
    theirs = {OWN, RECALLED, SPREADSHEET} if _looks_recalled(table, name) else {OWN, RECALLED}
    numbers = table.sources[name][nights] if name in table.sources else 0
    return bool(
        np.isin(numbers, [at for at, source in enumerate(names) if source in theirs]).mean() >= ANSWERED
    )


def _looks_recalled(table: DayTable, name: str) -> bool:
    """For a spreadsheet, which does not say who filled it in. People recall round numbers, unlike devices."""
    if metric(name).kind is Kind.HABITS:
        return True
    if name not in (*IN_A_DIARY, "bedtime", "exercise_minutes"):
        return False
    clues = (name, "bedtime") if name in IN_A_DIARY else (name,)
    values = (table.columns[each][table.columns[each] > 0] for each in clues if each in table.columns)
    return any(2 * (each % 5 == 0).sum() > len(each) for each in values)


def _facts(estimate: EffectEstimate, extra: Particulars) -> RuleFacts:
    pair, stream = estimate.hypothesis, estimate.exposure.stream
    more, less = stream[estimate.more], stream[estimate.less]
    better = float(np.median(within_limit(more if pair.lever.healthy > 0 else less, pair.lever)))
    if pair.lever.spaces_out:
        better = hard_day(estimate)
    if pair.lever.is_a_time:  # an early bedtime of months ago is out of reach
        better = max(better, float(np.median(stream[estimate.more | estimate.less][-LATEST:])) - FURTHEST)
    better = min(better, extra.get("enough", better))
    interval = _interval(estimate)
    return {
        "habit": pair.lever.habit,
        "outcome": pair.outcome,
        "direction": pair.direction,
        "contrast": contrast(pair.lever, more.mean(), less.mean(), Units()),
        "effect": interval["effect"],
        "low": interval["low"],
        "high": interval["high"],
        "nights": len(more) + len(less),
        "lever": pair.lever.key,
        "healthy": pair.lever.healthy,
        "more": {"nights": len(more), "mean": _rounded(more.mean())},
        "less": {"nights": len(less), "mean": _rounded(less.mean())},
        "target": _rounded(min(better, pair.lever.ceiling or better)),
        "particulars": extra,
        "probability": 0,  # until `with_verdict`
    }


def _not_recorded(table: DayTable, pair: Hypothesis) -> list[str]:
    """Confounders that the member has in no form. A yes-or-no tag stands in for an amount."""
    covered = {CONFOUNDERS.get(name) or name for name in table.columns}
    return [
        name for name in pair.confounders if not is_tag(name) and (CONFOUNDERS[name] or name) not in covered
    ]


def _contexts(estimate: EffectEstimate, nights: Floats, varied: list[RuleContext]) -> list[dict[str, Any]]:
    """The effect in each context's merged strata. One stratum means that the context made no difference."""
    return [
        {
            "name": context.name,
            "metric": context.metric,
            "strata": [
                {
                    "bins": [s.first, s.last],
                    "effect": _rounded(s.effect),
                    "p": _rounded(s.p),
                    "nights": s.nights,
                }
                for s in strata
            ],
            "average": _rounded(average_effect(strata)),
        }
        for context in varied
        if context.metric != estimate.hypothesis.lever.habit
        if (strata := stratify(nights, estimate.more, estimate.less, context, CONTEXT_LEVEL))
    ]


def _next_night(table: DayTable, estimate: EffectEstimate, expected: float) -> dict[str, Any]:
    """The forecast for the night after the last day, on either side of the habit."""
    outcome = metric(estimate.hypothesis.outcome)
    share = estimate.more.sum() / (estimate.more | estimate.less).sum()
    sides = expected + estimate.effect * np.array([1 - share, -share])
    more, less = sides.clip(outcome.low, outcome.high)
    return {
        "date": str(table.dates[-1] + np.timedelta64(1, "D")),
        "more": _rounded(more),
        "less": _rounded(less),
    }


def _interval(estimate: EffectEstimate) -> dict[str, float]:
    ends = {"effect": 0, "low": -estimate.margin, "high": estimate.margin}
    return {name: _rounded(estimate.effect + end) for name, end in ends.items()}


def _nights(nights: Floats, rows: Flags) -> dict[str, list[Any]]:
    return {"days": np.flatnonzero(rows).tolist(), "values": nights[rows].round(2).tolist()}


def _rounded(value: float | np.floating) -> float:
    return float(f"{value:.5g}")
