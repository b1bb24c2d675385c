"""One step for the week to come. The first that suits the member is told."""

from collections.abc import Iterator
from datetime import timedelta
from statistics import median

import numpy as np
from django.utils.text import capfirst

from coaching.advice.models import Recommendation
from coaching.advice.selectors.restrictions import named_by
from coaching.trials.selectors.stretch import pauses_during
from coaching.weeks.drafting.week import FEWEST_DAYS, Week
from coaching.weeks.drafting.weight import at_target_weight, weight_step, weight_warnings
from coaching.weeks.drafting.words import count, figure, label, share, weekday
from devices.metrics import Unit, metric
from insights.catalogue.choices import SHIPPED
from insights.catalogue.families import FAMILIES
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.measurements import MEASUREMENTS, STEP_WHEN_LYING_AWAKE
from insights.catalogue.topics import topic_of
from insights.methods.time_in_bed import LONGEST_SLEEP, lies_awake, room_to_sleep, shift_nights, suits
from insights.methods.weight import WEIGHT

# Chosen by judgement.
ENOUGH_DAYS = 4
WORTH_A_STEP = 0.4  # of the smallest difference worth telling: 10 min of sleep
UNWORN = 1000  # a day with fewer steps may be one with the watch left off
STILL_NEW, LONG_TRIED = timedelta(14), timedelta(21)
ADVISED_EXERCISE = 150  # minutes a week
LAST_RESORT = "Tell me one thing that you would like to be different next week."


def next_step(week: Week) -> str:
    return next((step for step in _steps(week) if not named_by(step, week.closed)), LAST_RESORT)


def _steps(week: Week) -> Iterator[str]:
    after = week.last + timedelta(1)
    if week.schedule and week.schedule.is_paused:
        yield "Your sleep schedule is paused. Sleep as much as you need, and do not drive while sleepy."
    yield from weight_warnings(week)
    if pauses_during(week.member, after, after):
        yield "There is nothing to work on while you are on a pause. Tell me when you are ready to go on."
    if week.in_an_experiment:
        yield "Carry on with your experiment, and change nothing else for now."
    yield from at_target_weight(week)
    yield from _advice_under_way(week)
    if week.question and (tally := week.question.healthy_side) and tally.nights < tally.wanted:
        yield (
            f"Keep recording for your question, “{week.question.text}” "
            f"You have {tally.nights} of {tally.wanted} {tally.what} so far."
        )
    for each in week.progress:
        entry = MEASUREMENTS.get(each.goal.metric)
        if entry and not each.met and entry.better == each.direction and (step := _safe(entry.name, week)):
            yield f"Towards your goal for {label(entry.name)}, {step[0].lower()}{step[1:]}"
    yield from _for_their_goal(week)
    if len(week.rows) < ENOUGH_DAYS:
        yield (
            f"This week has {count(len(week.rows))} recorded. "
            f"Aim for {ENOUGH_DAYS} or more next week, so that we have more to go on."
        )
    yield from _most_room(week, week.told)
    yield from _keep_it_up(week)


def _advice_under_way(week: Week) -> Iterator[str]:
    """Nothing new while there is advice to keep to. The least kept comes first."""
    for each in sorted(week.advice, key=lambda each: each.kept / each.known if each.known else 1):
        if each.advice and 2 * each.kept < each.known and _sent_ago(each.advice, week) > LONG_TRIED:
            hard = f"{capfirst(each.title)} seems hard to keep to."
            yield f"{hard} Tell me what gets in the way, and we can change it."
        elif each.kept < each.known and not each.by_week:
            aim = count(each.kept + 1, each.counted_as)
            yield f"Stay with {each.title}, and aim for {aim} of it next week."
        elif each.advice and each.advice.target is None:
            # Nothing shows when it is done with, and "take a few easier days" is not for ever.
            if not each.helped and _sent_ago(each.advice, week) < STILL_NEW:
                yield f"Carry on with this for another week: {each.advice.action}"
        elif not each.helped:
            yield f"Carry on with {each.title} for another week."


def _sent_ago(advice: Recommendation, week: Week) -> timedelta:
    return week.last - advice.released_at.astimezone(week.member.zone).date()


def _for_their_goal(week: Week) -> Iterator[str]:
    """What their goal is about comes before whatever else falls short."""
    if week.wanted[:1] == [WEIGHT]:
        yield weight_step(week)
    yield from _most_room(week, [name for name in week.told if name in week.wanted])
    if week.rows and week.wanted and set(week.wanted).isdisjoint(week.recorded):
        yield (
            f"This week has no record of your {label(week.wanted[0])}, which your goal is about. "
            "Record it next week, or tell me what got in the way."
        )


def _most_room(week: Week, names: list[str]) -> Iterator[str]:
    """What falls furthest short, counted in the smallest differences worth telling."""
    found = []
    for name in names:
        now = week.values(name)
        if len(now) < FEWEST_DAYS or not (step := _safe(name, week)):
            continue
        if name == "exercise_minutes":
            if len(now) == 7 and sum(now.by_day.values()) < ADVISED_EXERCISE:
                found.append((1.0, f"Adults are advised 2 h 30 min of exercise a week. {step}"))
        elif (short := _shortfall(name, now.mean)) >= WORTH_A_STEP and (low := _low_point(name, week)):
            found.append((short, f"{low} {step}"))
    yield from (words for _, words in sorted(found, reverse=True))


def _keep_it_up(week: Week) -> Iterator[str]:
    for name in ("tag:tired", "tag:tense"):
        days = round(sum(week.values(name).by_day.values()))
        if days >= FEWEST_DAYS and (step := _safe(name, week)):
            yield f"You noted feeling {label(name)} on {count(days)}. {step}"
    wanted = [name for name in week.told if name in week.wanted]
    for name in wanted or week.told:
        now, entry = week.values(name), MEASUREMENTS[name]
        if len(now) < FEWEST_DAYS or name == "exercise_minutes":
            continue
        if name == "sleep_minutes" and now.mean > LONGEST_SLEEP:
            yield "Your nights were long this week. Tell me how rested you feel by day."
        elif _shortfall(name, now.furthest(-entry.better)[1]) >= 2 and (low := _low_point(name, week)):
            yield f"{low} If that happens again, note what was different, and we can look at it together."
    if {"exercise_minutes", "training_load"}.intersection(wanted[:1]):
        yield "Tell me how your body took this week’s training, and we will plan the next from that."
    for name in week.told[:1]:
        if (days := len(week.values(name))) < ENOUGH_DAYS:
            yield (
                f"This week has your {label(name)} for {count(days, name)}. "
                f"Aim for {ENOUGH_DAYS} or more next week, so that we have more to go on."
            )
        yield f"Change nothing for now. Keep recording your {label(name)}, and we will look again next week."
    if week.clock_times("bedtime"):
        yield "Check in each morning with how the night felt, so that we can set that beside your times."


def _shortfall(name: str, level: float) -> float:
    """From the guideline, or from the middle of a scale. Nothing where there is neither."""
    entry, scale = MEASUREMENTS[name], metric(name)
    mark = (scale.low + scale.high) / 2 if scale.unit is Unit.SCALE else entry.guideline
    return 0 if mark is None else entry.better * (mark - level) / entry.tolerance


def _low_point(name: str, week: Week) -> str:
    now, better = week.values(name), MEASUREMENTS[name].better
    day, worst = now.furthest(-better)
    level, times = figure(name, worst, week.units), list(now.by_day.values()).count(worst)
    if name == "steps" and worst < UNWORN:
        typical = figure(name, median(now.by_day.values()), week.units)
        return (
            f"A middling day had {typical} steps."
            if _shortfall(name, median(now.by_day.values())) > 0
            else ""
        )
    if times > 1:
        return f"Your {label(name)} was {level} on {share(times, len(now), name)}."
    return (
        f"Your {label(name)} was {'lowest' if better > 0 else 'highest'} on {weekday(day, name)}, at {level}."
    )


def _safe(name: str, week: Week) -> str:
    """A measurement's own step, unless it does not suit them."""
    entry = MEASUREMENTS[name]
    if topic_of(name).key in week.closed or not (step := _as_the_lead_has_it(name, week)):
        return ""
    if name == "exercise_minutes" and _is_in_training(week):  # its step is a beginner's
        return ""
    if entry.lengthens_night:
        if lies_awake(week.lately):
            return STEP_WHEN_LYING_AWAKE
        on_shifts = week.member.no_more_time_in_bed or shift_nights(week.lately)[-7:].sum() > 1
        # Time in bed alone cannot show whether they lie awake there.
        if on_shifts or "sleep_minutes" not in week.recorded:
            return ""
        # Its step is an earlier bedtime, whichever measurement it is for.
        if not suits(week.lately, "bedtime") or room_to_sleep(week.lately) < 20:
            return ""
    return step.replace("your coach", "me")  # the review is in the coach's name


def _is_in_training(week: Week) -> bool:
    """Whether any seven days lately held the exercise that adults are advised."""
    minutes = week.lately.columns.get("exercise_minutes")
    return minutes is not None and np.convolve(np.nan_to_num(minutes), np.ones(7)).max() >= ADVISED_EXERCISE


def _as_the_lead_has_it(name: str, week: Week) -> str:
    """Nothing once the same step is switched off, as a habit or with the guideline that asks for it."""
    step, own = MEASUREMENTS[name].step, metric(name).own
    if not step or (own and name in week.switched_off):
        return ""
    alike = {other for other, entry in MEASUREMENTS.items() if entry.step == step}
    missed = [each for each in FAMILIES.values() if each.kind == "benchmark" and each.action]
    keys = {key for key, lever in LEVERS_BY_KEY.items() if lever.habit in alike}
    keys |= {family.key for family in missed if alike.intersection(family.measurements)}
    if keys & week.switched_off:
        return ""
    for family in missed:
        if name in family.measurements and (words := week.choices.get(family.key, SHIPPED).action):
            words = capfirst(words.replace("{step}", step))
            return "" if "{" in words else words  # any other placeholder needs a finding's figures
    return f"{capfirst(step)}."
