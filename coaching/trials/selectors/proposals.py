"""What a coach may propose to a member, and how long it would take."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
from django.db.models import QuerySet

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.reads import read_standing, remembered
from accounts.refusal import Refused
from accounts.selectors import kinds_shown
from coaching.advice.selectors.restrictions import closed_topics
from coaching.trials.selectors.stretch import Stretch
from devices.metrics import is_yes_no, metric
from devices.own_measures import is_own
from devices.selectors import latest_date
from devices.selectors.measures import tracked_measures
from insights.catalogue.entries import entry_of_lever
from insights.catalogue.experiments import HEAVY_DRINKING, testable, washout
from insights.catalogue.guidelines import GUIDELINES
from insights.catalogue.hypotheses import Hypothesis, outcomes_of, own_levers
from insights.catalogue.levers import LEVERS, LEVERS_BY_KEY, Lever, lever_of
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.outcomes import BETTER
from insights.catalogue.tags import objection
from insights.catalogue.targets import Target, safe_target
from insights.catalogue.topics import suggested_topic, topic_of
from insights.facts import is_rule
from insights.methods.time_in_bed import shift_nights, suits
from insights.methods.trials.effect import count
from insights.methods.trials.experiment import FEWEST_NIGHTS, HISTORY, Layout, detectable
from insights.methods.trials.follow_up import FORTNIGHT
from insights.selectors import acceptance, current_choices, findings_for
from insights.telling.trials import outcome_name

ALREADY = 0.85  # of days on target: beyond this the two arms would be the same


@dataclass(frozen=True)
class ExperimentDesign:
    target: Target
    usual: float | None
    layout: Layout
    detectable: dict[int, float]  # by length in days, shortest first
    wanted: float  # the effect that is worth being able to detect
    from_rule: bool
    too_rare: bool  # even an end to a yes-or-no outcome would be too small a change to detect

    @property
    def suggested(self) -> int:
        enough = (days for days, size in self.detectable.items() if size <= self.wanted)
        return next(enough, max(self.detectable))

    @property
    def too_small(self) -> bool:
        return min(self.detectable.values()) > self.wanted


def permitted(member: Member) -> dict[Lever, list[str]]:
    """The levers and their outcomes that the catalogue and the member's restrictions allow."""
    return _permitted(member, tracked_measures(member))


@remembered
def permits(member: Member, lever: Lever, outcome: str) -> bool:
    tracked = tracked_measures(member) if is_own(lever.habit) or is_own(outcome) else []
    return outcome in _permitted(member, tracked, only=lever).get(lever, ())


@read_standing
def _tag_levers(member: Member) -> QuerySet[Any, tuple[str, int]]:
    return member.tag_levers.values_list("tag", "healthy")


def _permitted(member: Member, tracked: list[str], only: Lever | None = None) -> dict[Lever, list[str]]:
    accepted, closed = acceptance(), closed_topics(member)
    off = {key for key, choice in current_choices().items() if not choice.enabled}
    entries = set(accepted.entries if accepted else ()) - off
    own = [lever_of(tag, healthy) for tag, healthy in _tag_levers(member)] + own_levers(tracked)
    entries |= set(tracked if accepted else ())
    return {
        lever: [
            outcome for outcome in outcomes_of(lever, tracked) if Hypothesis(lever, outcome).key not in off
        ]
        for lever in (*LEVERS, *own)
        if only in (None, lever)
        and entry_of_lever(lever.key) in entries
        and testable(lever)
        and not (lever.adds_time_in_bed and member.no_more_time_in_bed)
        and topic_of(lever.habit).key not in closed
    }


def offered(member: Member, coach: User) -> dict[Lever, list[str]]:
    """Of those, the ones whose data the member shares with this coach, and no tag whose name seems unsafe."""
    closed = closed_topics(member)
    shared: Kind = kinds_shown(member=member, to=coach)
    return {
        lever: seen
        for lever, outcomes in permitted(member).items()
        if metric(lever.habit).needs in shared
        and suggested_topic(lever.habit).key not in closed
        and (lever.key in LEVERS_BY_KEY or not objection(lever.habit, lever.healthy))
        and (seen := [name for name in outcomes if metric(name).needs in shared])
    }


def design(member: Member, coach: User, lever: Lever, outcome: str) -> ExperimentDesign:
    if outcome not in offered(member, coach).get(lever, ()):
        raise Refused(f"That is not something that can be tested for {member.name}.")
    last = latest_date(member) or date(2000, 1, 1)
    stretch = Stretch(member, last - timedelta(HISTORY - 1), last)
    if suggested_topic(lever.habit).key == "alcohol" and _drinks_heavily(stretch):
        raise Refused("At this level of drinking, stopping and starting needs a doctor's advice.")
    if lever.adds_time_in_bed and not suits(stretch.table, lever.habit):
        raise Refused(
            f"{member.name}'s nights show lying awake, shifts or 9 hours of sleep, "
            "so more time in bed is the wrong thing to try."
        )
    target, usual = _target(member, lever, outcome, stretch)
    layout, nights = Layout.with_washout(washout(lever)), stretch.by_one_device(outcome, stretch.between())
    sizes = {days: detectable(nights, stretch.weekend, layout, days) for days in layout.lengths()}
    if not (possible := {days: size for days, size in sizes.items() if size}):
        raise Refused(
            f"Cairn needs at least {FEWEST_NIGHTS} recent nights of {outcome_name(outcome)}, with few gaps, "
            f"to size an experiment. {member.name} has {count(nights)}."
        )
    rule = findings_for(coach).filter(member=member, facts__lever=lever.key, facts__outcome=outcome).first()
    wanted = MEASUREMENTS[outcome].tolerance
    if rule and is_rule(facts := rule.typed_facts):
        # Its effect is between worse and better days, and life as usual has some of each.
        worse = facts["less" if lever.healthy > 0 else "more"]["nights"]
        wanted = abs(facts["effect"]) * worse / facts["nights"]
    better_at_best = max(BETTER[outcome], 0) - np.nanmean(nights)  # nights have better as positive
    too_rare = is_yes_no(outcome) and bool(better_at_best < min(possible.values()))
    return ExperimentDesign(target, usual, layout, possible, wanted, bool(rule), too_rare)


def _drinks_heavily(stretch: Stretch) -> bool:
    """Over all of the days that say, however few, or over the latest of them."""
    drinks = stretch.table.columns.get("alcohol_drinks", np.array([]))
    drinks = drinks[np.isfinite(drinks)]
    return bool(drinks.size and max(drinks.mean(), drinks[-FORTNIGHT:].mean()) >= HEAVY_DRINKING)


def _target(member: Member, lever: Lever, outcome: str, stretch: Stretch) -> tuple[Target, float | None]:
    """The member's own better days, within the safe range, and their usual level."""
    levels = stretch.levels(lever)
    levels = levels[np.isfinite(levels) & ~(lever.adds_time_in_bed & shift_nights(stretch.table))]
    if len(levels) < FORTNIGHT:
        return _general_target(member, lever, outcome), None
    usual = float(levels.mean())
    better = levels[lever.healthy * (levels - usual) > 0]
    value = float(np.median(better)) if better.size and not lever.spaces_out else usual
    target = safe_target(lever, value, usual, outcome)
    if (lever.healthy * (levels - target.value) >= 0).mean() > ALREADY:
        raise Refused(
            f"{member.name}'s days hardly differ from their better ones, so there would be little to compare."
        )
    return target, usual


def _general_target(member: Member, lever: Lever, outcome: str) -> Target:
    if is_yes_no(lever.habit):
        return safe_target(lever, 0, 0, outcome)
    for guideline in GUIDELINES.values():
        if guideline.target and guideline.target.lever == lever:
            return guideline.target
    raise Refused(
        f"Cairn sets the target from {member.name}'s better days, so it needs two weeks of this habit."
    )
