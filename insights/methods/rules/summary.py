"""What leaves a member's days for the pool: a few statistics for each hypothesis, and no day's value."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from devices.daytable import DayTable
from insights.catalogue.hypotheses import Hypothesis
from insights.catalogue.levers import HabitReading
from insights.methods.rules.effects import estimates

MemberStatistics = dict[str, Any]
# Chosen by judgement, with the rules' benchmarks in view (docs/figures.md).
MOST_LEAKS = 2


def summarise(table: DayTable, hypotheses: Sequence[Hypothesis]) -> MemberStatistics:
    """The member's own evidence, as plain JSON by hypothesis key."""
    found, companions = estimates(table, hypotheses), defaultdict(list)
    for estimate in found:
        pair, columns = estimate.hypothesis, estimate.design.confounders
        if pair.lever.reading is HabitReading.THAT_DAY and pair.lever.habit in columns:
            companions[pair.outcome].append((pair.lever.key, columns.index(pair.lever.habit), pair.direction))
    return {
        estimate.hypothesis.key: {
            "healthy": estimate.hypothesis.lever.healthy,
            "z": estimate.z,
            "information": estimate.information,
            "effect": float(f"{estimate.effect:.3g}"),
            "by_slope": float(f"{estimate.by_slope:.3g}"),
            "margin": float(f"{estimate.margin:.3g}"),  # half of its 95% interval
            "slope": float(f"{estimate.effect / estimate.step:.3g}"),  # for one unit of the habit
            "leaks": _largest(estimate.leaks, companions[estimate.hypothesis.outcome]),
        }
        for estimate in found
    }


def _largest(leaks: list[float], companions: list[tuple[str, int, int]]) -> dict[str, float]:
    """The levers whose effect on the same outcome, in its safe direction, would move this z the most."""
    ranked = sorted(companions, key=lambda companion: -abs(leaks[companion[1]]))[:MOST_LEAKS]
    return {lever: direction * leaks[column] for lever, column, direction in ranked if leaks[column]}


def pool_name(summary: MemberStatistics, key: str) -> str:
    """Two coaches may give one tag opposite directions, and those are not one hypothesis."""
    return key + ("+" if summary[key]["healthy"] > 0 else "-")
