"""The measurable part of a recommendation: one lever, how far to move it, and how far it is safe to."""

import math
from dataclasses import dataclass

from devices.metrics import Unit, is_yes_no, metric
from insights.catalogue.experiments import HEAVY_DRINKING
from insights.catalogue.gaps import STEPS_A_MINUTE, gap_of
from insights.catalogue.levers import LEVERS, LEVERS_BY_KEY, HabitReading, Lever, lever_of
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.worth import card_worth
from insights.drafts import Json
from insights.facts import InsightFacts, RuleFacts, usual_level

WEEKLY_RISE = 30  # minutes of exercise
TRACE_MG = 25  # of caffeine: less than any cup, so that nobody could aim for it
# How far each measurement's step moves its habit. The steps of the others drop the habit on those days.
_STRIDES = {"alcohol_drinks": 1, "caffeine_mg": 95, "exercise_minutes": 15}
_STRIDES |= {"meal_to_bed_minutes": 30, "screen_minutes": 30}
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
        return metric(self.lever.habit).unit not in (Unit.YES_NO, Unit.SCALE)


def rule_target(facts: RuleFacts) -> Target | None:
    """None for a heavy drinker."""
    lever = lever_of(facts["lever"], facts["healthy"])
    if for_a_doctor(lever.habit, usual_level(facts)):
        return None
    worse = facts["less" if lever.healthy > 0 else "more"]["mean"]
    return safe_target(lever, facts["target"], worse, facts["outcome"])


def insight_target(facts: InsightFacts, evidence: Json) -> Target | None:
    """Where an insight asks for a change of habit: as far as its step goes from the days that fall short."""
    lever, gap = _BY_HABIT.get(facts["measurement"]), gap_of(facts, evidence)
    if not lever or not card_worth(facts, evidence) or for_a_doctor(lever.habit, gap.overall):
        return None
    if lever.habit == "exercise_minutes" and facts["kind"] in ("benchmark", "period"):
        return safe_target(LEVERS_BY_KEY["week_exercise"], 7 * gap.usual + WEEKLY_RISE, 7 * gap.usual)
    stride = gap.walk * STEPS_A_MINUTE if lever.habit == "steps" else _STRIDES.get(lever.habit, gap.usual)
    return safe_target(lever, max(gap.usual + lever.healthy * stride, 0), gap.usual)


def for_a_doctor(habit: str, usual: float) -> bool:
    """The safe range would ask a heavy drinker to halve their drinking overnight."""
    return habit == "alcohol_drinks" and usual >= HEAVY_DRINKING


def safe_target(lever: Lever, value: float, worse: float, outcome: str = "") -> Target:
    """The safe range runs from the member's worse days to the lever's limit."""
    if is_yes_no(lever.habit):
        value = float(lever.healthy > 0)
        return Target(lever, value, value, value, outcome)
    habit = metric(lever.habit)
    if lever.overlaps == "caffeine" and value < TRACE_MG:
        value = 0
    step = _ROUND_TO.get(habit.unit, 1) if max(value, worse) > 10 and habit.noun != "drinks" else 1
    if habit.own:  # two figures of the member's own amounts, whatever their size
        size = max(abs(value), abs(worse), 0.1)
        step = 1 if 5 <= size < 10 else max(10 ** (math.floor(math.log10(size)) - 1), 0.1**habit.decimals)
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
