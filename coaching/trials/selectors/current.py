"""The follow-ups and experiments that a coach may see, and what they ask of a member today."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from django.db.models import QuerySet

from accounts.models import Member, User
from accounts.reads import read, read_standing, remembered
from accounts.selectors import of_coach, within_consent
from coaching.advice.gate import open_advice_list, shared_experiments
from coaching.advice.models import Recommendation
from coaching.advice.selectors.state import resting_on, still_open
from coaching.trials.models import LIVE, Experiment, Followed, FollowUp
from coaching.trials.selectors.proposals import permits
from coaching.trials.selectors.stretch import Stretch
from devices.selectors import units_of
from insights.catalogue.levers import lever_of
from insights.methods.trials.adherence import applies
from insights.methods.trials.follow_up import FORTNIGHT
from insights.models import Mined
from insights.telling.trials import asked


@dataclass(frozen=True)
class Question:
    lever: str
    date: date
    aim: str
    habit: str


def follow_ups_for(coach: User) -> QuerySet[FollowUp]:
    return within_consent(of_coach(coach, FollowUp.objects.all())).select_related("member")


def experiments_for(coach: User) -> QuerySet[Experiment]:
    return within_consent(of_coach(coach, Experiment.objects.all())).select_related("member")


def follow_ups_due(coach: User) -> QuerySet[FollowUp]:
    """With a verdict, and with advice that is still out and not yet continued, changed or retired."""
    out = still_open(of_coach(coach, Recommendation.objects.filter(followed__decision="")))
    waiting = follow_ups_for(coach).filter(parts__recommendation__in=out)
    return waiting.exclude(verdict="").distinct()


def experiments_due(coach: User) -> QuerySet[Experiment]:
    return experiments_for(coach).exclude(state__in=LIVE).filter(shared_at=None, filed_at=None)


@read
def _lying_awake(member: Member) -> QuerySet[Mined, int]:
    return Mined.objects.filter(member=member, lies_awake=True).values_list("pk", flat=True)


def is_permitted(experiment: Experiment) -> bool:
    if experiment.lever.adds_time_in_bed and _lying_awake(experiment.member):
        return False
    return permits(experiment.member, experiment.lever, experiment.outcome)


@read_standing
def live_experiments(member: Member) -> QuerySet[Experiment]:
    return member.experiments.filter(state__in=LIVE)


@read_standing
def shared_results(member: Member) -> QuerySet[Experiment]:
    return shared_experiments(member)


@remembered
def live_experiment(member: Member) -> Experiment | None:
    """A restriction or a switch in the catalogue ends it at once, before the sweep has said so."""
    experiment = live_experiments.first(member)
    return experiment if experiment and is_permitted(experiment) else None


def under_test(member: Member, day: date) -> Experiment | None:
    experiment = live_experiment(member)
    return experiment if experiment and experiment.arm_on(day) is not None else None


def advice_in_play(member: Member, day: date) -> list[Recommendation]:
    """Open advice that is not resting on that day."""
    resting = resting_on(member, day)
    return [advice for advice in open_advice_list(member) if advice.pk not in resting]


@read_standing
def _being_followed(member: Member) -> QuerySet[Followed, tuple[int, date, date]]:
    parts = Followed.objects.filter(follow_up__member=member, follow_up__verdict="")
    return parts.values_list("recommendation", "start", "follow_up__end")


def questions(member: Member, today: date) -> list[Question]:
    """About yesterday, for each target under test that the data says nothing about."""
    day = today - timedelta(1)
    followed = {pk for pk, start, end in _being_followed(member) if start <= day <= end}
    targets = {
        lever_of(advice.lever, advice.direction): advice.target or 0
        for advice in advice_in_play(member, day)
        if advice.pk in followed and day.weekday() in advice.weekdays
    }
    if experiment := under_test(member, day):
        targets[experiment.lever] = experiment.target
    if not targets:
        return []
    stretch, units = Stretch(member, day - timedelta(FORTNIGHT), day), units_of(member)
    return [
        Question(lever.key, day, asked(lever, target, units), lever.habit)
        for lever, target in targets.items()
        if not stretch.paused[-1] and np.isnan(stretch.on_target(lever, target)[-1])
        if applies(stretch.table, lever, target)[-1]
    ]
