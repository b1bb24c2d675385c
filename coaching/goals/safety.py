"""Targets that Cairn will not keep in front of a member every day."""

from datetime import date, timedelta

from accounts.refusal import Refused
from coaching.goals.models import Goal
from devices.metrics import EATEN
from devices.selectors import days_between, units_of

LEAST_SLEEP = 420  # minutes, as advised for adults (Watson et al. 2015)
LEAST_BMI = 18.5
FASTEST_LOSS = 0.9  # kg a week (CDC)


def refuse_unsafe(goal: Goal, today: date) -> None:
    assert goal.target is not None
    if goal.metric == EATEN:
        raise Refused("Cairn sets no target for calories.")
    if goal.at_least:
        return
    if goal.metric in ("sleep_minutes", "in_bed_minutes") and goal.target < LEAST_SLEEP:
        raise Refused("Cairn sets no goal of keeping a night under 7 hours. Did you mean “at least”?")
    if goal.metric != "weight_kg":
        return
    intake = getattr(goal.member, "intake", None)
    if intake and intake.pregnant:
        raise Refused("Cairn sets no limit on weight during a pregnancy. That is for a midwife or a doctor.")
    if intake and intake.height_cm and goal.target / (intake.height_cm / 100) ** 2 < LEAST_BMI:
        raise Refused("That target is underweight for this height, so it is a matter for a doctor.")
    recent = days_between(goal.member, today - timedelta(28), today)
    weight = next((row.values[goal.metric] for row in recent[::-1] if goal.metric in row.values), goal.start)
    weeks = (goal.due - today).days / 7 if goal.due else 0
    if weight and weeks > 0 and (weight - goal.target) / weeks > FASTEST_LOSS:
        most = units_of(goal.member).difference(goal.metric, FASTEST_LOSS)
        raise Refused(f"That would mean losing over {most} a week. Choose a later date or a nearer target.")
