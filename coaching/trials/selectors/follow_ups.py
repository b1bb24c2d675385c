"""Did the habit change, and did the outcome move."""

from dataclasses import asdict
from datetime import date, timedelta
from typing import Any

import numpy as np

from coaching.trials.models import Followed, FollowUp
from coaching.trials.selectors.shared_days import date_effects_for
from coaching.trials.selectors.stretch import Stretch
from devices.clocks import ONE_DAY
from devices.daytable import Flags, Floats
from devices.selectors.cycle import with_phases
from insights.catalogue.experiments import same_habit
from insights.catalogue.levers import HabitReading, lever_of
from insights.catalogue.topics import topic_of
from insights.methods.cycle import cycle_swing
from insights.methods.trials.adherence import habit_changed
from insights.methods.trials.effect import Effect, Verdict, count, verdict_of
from insights.methods.trials.follow_up import FORTNIGHT, HISTORY, compare, has_history

LONGEST = timedelta(weeks=12)
LATELY = timedelta(weeks=16)  # over which a habit counts as what it was before the advice


def stretch_of(follow_up: FollowUp, last: date) -> Stretch:
    """Days on which an experiment had paused the advice count as paused."""
    stretch = Stretch(follow_up.member, follow_up.start - timedelta(HISTORY), last)
    stretch.table = with_phases(stretch.table, follow_up.member, follow_up.member.analysed_kinds)
    topics = {topic_of(part.recommendation.habit).key for part in follow_up.parts.all()}
    for experiment in follow_up.member.experiments.filter(end__gte=follow_up.start):
        if experiment.start and experiment.end and topics & same_habit(experiment.topic):
            stretch.paused |= stretch.between(experiment.start, experiment.end)
    return stretch


def adherence_to(part: Followed, stretch: Stretch) -> dict[str, Any]:
    advice = part.recommendation
    lever, target = lever_of(advice.lever, advice.direction), advice.target or 0
    # A weekly habit counts only once its whole week is under the advice.
    lag = timedelta(7 if lever.reading is HabitReading.WEEK_BEFORE else 0)
    meant = np.isin(stretch.table.weekdays, advice.weekdays)
    before = stretch.adherence(
        lever, target, meant & stretch.between(part.start - LATELY, part.start - ONE_DAY)
    )
    after = stretch.adherence(lever, target, meant & stretch.between(part.start + lag))
    changed = habit_changed(before, after, lever, target)
    return {"before": asdict(before), "after": asdict(after), "changed": changed}


def judge(follow_up: FollowUp, parts: list[Followed], stretch: Stretch) -> tuple[Verdict, dict[str, Any]]:
    """`parts` are in order of time, with their adherence worked out."""
    names = sorted({part.outcome for part in parts if part.outcome})
    outcomes = [
        _outcome([part for part in parts if part.outcome == name], follow_up, stretch, len(names))
        for name in names
    ]
    effects = [Effect(**each["effect"]) for each in outcomes if each["effect"]]
    if all(part.adherence["changed"] is False for part in parts):
        verdict = Verdict.NOT_FOLLOWED
    elif effects:
        verdict = verdict_of(effects)
    elif not names and any(part.adherence["changed"] for part in parts):
        verdict = Verdict.FOLLOWED
    elif follow_up.end + ONE_DAY - follow_up.start < LONGEST and (
        not names or any(each["has_history"] for each in outcomes)
    ):
        verdict = Verdict.TOO_EARLY
    else:
        verdict = Verdict.CANNOT_TELL
    return verdict, {
        "outcomes": outcomes,
        "left_out": int(stretch.paused[stretch.between(follow_up.start)].sum()),
    }


def _change(lead_up: Floats, since: Floats) -> float | None:
    """As the picture shows it, with nothing evened out."""
    return float(np.nanmean(since) - np.nanmean(lead_up)) if count(lead_up) else None


def _days_aimed_at(part: Followed, stretch: Stretch) -> Flags:
    """Advice for Fridays is judged on Fridays, unless it is the week's total that counts."""
    advice = part.recommendation
    is_weekly = lever_of(advice.lever, advice.direction).reading is HabitReading.WEEK_BEFORE
    return np.isin(stretch.table.weekdays, advice.weekdays) | is_weekly


def _outcome(parts: list[Followed], follow_up: FollowUp, stretch: Stretch, outcomes: int) -> dict[str, Any]:
    """The nights from before any of the advice, against those since the first that aimed at this outcome."""
    name, start = parts[0].outcome, follow_up.start
    dates = date_effects_for(follow_up.member, parts, stretch)
    before, since = stretch.between(last=start - ONE_DAY), stretch.between(parts[0].start)
    lead_up = before & stretch.between(start - timedelta(FORTNIGHT))
    aimed_at = np.any([_days_aimed_at(part, stretch) for part in parts], axis=0)
    nights = np.where(aimed_at & (before | since), stretch.by_one_device(name, since), np.nan)
    swing = cycle_swing(stretch.table, nights)
    even = nights - swing
    found = compare(even[before], even[~before], stretch.weekend, outcomes, dates=dates)
    groups = {"earlier": before & ~lead_up, "lead_up": lead_up, "since": since}
    return {
        "outcome": name,
        "effect": found and asdict(found),
        "plain": _change(nights[lead_up], nights[~before]) if found else None,
        "by_phase": bool(swing.any()),
        "some_days": not aimed_at.all(),
        "has_history": has_history(nights[before]),
        **{key: stretch.dots(name, nights, days) for key, days in groups.items()},
    }
