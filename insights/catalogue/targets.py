"""The measurable part of a recommendation: one lever, how far to move it, and how far it is safe to."""

from dataclasses import dataclass
from itertools import chain
from statistics import fmean, median

from devices.metrics import Unit, is_tag, metric
from insights.catalogue.experiments import HEAVY_DRINKING
from insights.catalogue.families import FAMILIES
from insights.catalogue.families.family import News
from insights.catalogue.levers import LEVERS, LEVERS_BY_KEY, HabitReading, Lever, lever_of
from insights.catalogue.measurements import MEASUREMENTS
from insights.drafts import Json
from insights.facts import InsightFacts, RuleFacts

WEEKLY_EXERCISE, WEEKLY_RISE = 150, 30  # minutes: the guideline for adults, and a small step towards it
_ROUND_TO = {Unit.MINUTES: 5, Unit.CLOCK: 5, Unit.MG: 5, Unit.COUNT: 100, Unit.CELSIUS: 0.5}
# An insight sets no target for stress, a mere rating, nor where neither way is better, as for the room.
_BY_HABIT = {
    lever.habit: lever
    for lever in LEVERS
    if lever.reading is HabitReading.THAT_DAY
    and not lever.adds_time_in_bed
    and lever.habit in MEASUREMENTS.keys() - {"stress"}
    and MEASUREMENTS[lever.habit].better == lever.healthy
}


@dataclass(frozen=True)
class Target:
    lever: Lever
    value: float  # in the habit's stored unit, like the next two
    low: float
    high: float
    outcome: str = ""  # empty where no effect on the member's nights has been shown

    @property
    def adjustable(self) -> bool:
        return metric(self.lever.habit).unit not in (Unit.YES_NO, Unit.SCALE) and not self.lever.is_a_time


def rule_target(facts: RuleFacts) -> Target | None:
    """None for a heavy drinker."""
    lever, sides = lever_of(facts["lever"], facts["healthy"]), (facts["more"], facts["less"])
    if _for_a_doctor(lever, fmean([side["mean"] for side in sides], [side["nights"] for side in sides])):
        return None
    worse = facts["less" if lever.healthy > 0 else "more"]["mean"]
    return safe_target(lever, facts["target"], worse, facts["outcome"])


def insight_target(facts: InsightFacts, evidence: Json) -> Target | None:
    """Where an insight asks for a change of habit: the better of the days that it finds wanting."""
    lever = _BY_HABIT.get(facts["measurement"])
    if not lever or facts.get("plenty") or FAMILIES[facts["family"]].news is News.BETTER:
        return None
    sides = [evidence[side]["values"] for side in "ab" if evidence[side]["values"]]
    if _for_a_doctor(lever, fmean(chain(*sides))):
        return None
    wanting = min(sides, key=lambda values: lever.healthy * fmean(values))
    usual = fmean(wanting)
    if facts["family"] == "little_exercise":  # its guideline is for a week, and so is its target
        weekly = min(7 * usual + WEEKLY_RISE, WEEKLY_EXERCISE)
        return safe_target(LEVERS_BY_KEY["week_exercise"], weekly, 7 * usual)
    better = [value for value in wanting if lever.healthy * (value - usual) > 0]
    return safe_target(lever, median(better), usual) if better else None


def _for_a_doctor(lever: Lever, usual: float) -> bool:
    """The safe range would ask a heavy drinker to halve their drinking overnight."""
    return lever.habit == "alcohol_drinks" and usual >= HEAVY_DRINKING


def safe_target(lever: Lever, value: float, worse: float, outcome: str = "") -> Target:
    """The safe range runs from the member's worse days to the lever's limit."""
    if is_tag(lever.habit):
        value = float(lever.healthy > 0)
        return Target(lever, value, value, value, outcome)
    habit = metric(lever.habit)
    step = _ROUND_TO.get(habit.unit, 1) if max(value, worse) > 10 and habit.noun != "drinks" else 1
    if lever.spaces_out:  # the line between easy and hard days, which is never so low as to forbid training
        line = max(10 * round(max(value, worse / 2) / 10), 10)
        return Target(lever, line, 10 * round(line / 15), max(10 * round(worse / 10), line), outcome)
    value, worse = (step * round(number / step) for number in (value, worse))
    if lever.is_a_time:  # never earlier than the member's own early nights
        return Target(lever, value, value, max(worse, value), outcome)
    if lever.healthy > 0:
        high = habit.high if lever.limit is None else lever.limit
        return Target(lever, min(value, high), min(worse, value, high), high, outcome)
    low = habit.low if lever.limit is None else lever.limit
    high = min(max(worse, value, low), lever.ceiling or habit.high)
    return Target(lever, min(max(value, low), high), low, high, outcome)
