"""What advice that is not yet sent would put in the member's plan."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

from coaching.advice.models import Recommendation
from coaching.advice.selectors.outcomes import judged_by
from devices.daytable import day_table
from devices.selectors import units_of
from devices.selectors.schedule import Schedule
from insights.catalogue.guidelines import BACK_TO_DAYS, NIGHT_WORK
from insights.catalogue.levers import lever_of
from insights.methods.plan import Situation
from insights.methods.plan.moves import Do, move_for
from insights.methods.plan.night_work import night_work_move
from insights.methods.plan.situation import AWAKE
from insights.telling.night_work import night_work_words
from insights.telling.plan import clock, step_words
from insights.telling.trials import what_is_judged


def planned_bedtime(schedule: Schedule, day: date) -> datetime:
    bed = schedule.sleep(day)[0].astimezone(UTC)
    return bed - timedelta(minutes=bed.minute % 5)


def own_preview(advice: Recommendation) -> str:
    """With what only the member's records can say: their bedtime, and what a follow-up will judge."""
    schedule = Schedule(advice.member)
    plan = plan_preview(advice, planned_bedtime(schedule, schedule.waking_date(timezone.now())))
    return plan if advice.target is None else f"{plan} {what_is_judged(judged_by(advice))}"


def plan_preview(advice: Recommendation, bed: datetime) -> str:
    """As on the morning of a day with nothing logged yet, which ends at `bed`."""
    followed = "It has no target, so no follow-up."
    if advice.guideline in NIGHT_WORK and advice.target is None:
        return f"{_around_a_shift(advice, bed)} {followed}"
    if advice.target is not None:
        followed = f"The follow-up checks for {advice.aim}."
    if not advice.is_for_the_plan or not (step := _step(advice, bed.astimezone(UTC))):
        return f"It puts no step in their plan. {followed}"
    after_hard_days = advice.lever and lever_of(advice.lever, advice.direction).spaces_out
    when = advice.days or ("after a hard day" if after_hard_days else "every day")
    return f"Their plan will say, {when}: {step} {followed}"


def _step(advice: Recommendation, bed: datetime) -> str:
    if advice.target is None or advice.is_ticked:
        return f"“{advice.action}”" if advice.action else "your words."
    lever, zone, units = lever_of(advice.lever, advice.direction), advice.member.zone, units_of(advice.member)
    week: list[date] = [bed.date() - timedelta(back) for back in range(7, -1, -1)]
    # Advice to space hard days out has a step only after one.
    lately = {lever.habit: advice.target + 1} if lever.spaces_out else {}
    days = day_table(week, [lately for _ in week])
    morning = Situation(bed - AWAKE, bed, days, values={}, last={}, as_of={}, zone=zone)
    if not (move := move_for(lever, advice.target, morning)):
        return ""
    words = step_words(lever, move, morning.now, zone, units)
    timed = move.do not in (Do.IN_BED, Do.GO_TO_BED) and clock(move.at, zone, units) in words
    return f"“{words}”, for bed at {clock(bed, zone, units)}." if timed else f"“{words}”."


def _around_a_shift(advice: Recommendation, bed: datetime) -> str:
    key, zone, units = advice.guideline, advice.member.zone, units_of(advice.member)
    start, end = (datetime.combine(bed.date(), time(), zone) + timedelta(hours=hour) for hour in (22, 30))
    today = Situation(bed - AWAKE, bed, day_table([], []), {}, {}, {}, after_nights=True)
    when = "after their last night shift"
    if key != BACK_TO_DAYS:
        today = replace(today, now=start - AWAKE / 2, bed=end, night_shift=(start, end))
        when = f"for a shift from {clock(start, zone, units)} to {clock(end, zone, units)}"
    move = night_work_move(key, today)
    assert move
    return f"Their plan will say, {when}: “{night_work_words(key, move, zone, units)}”."
