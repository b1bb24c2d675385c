"""The follow-ups and experiments that a coach may see, and what they ask of a member today."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from django.db.models import QuerySet

from accounts.models import Member, User
from accounts.selectors import of_coach, within_consent
from coaching.advice.gate import open_advice
from coaching.advice.models import Recommendation
from coaching.advice.selectors.state import resting_on, still_open
from coaching.trials.models import LIVE, Experiment, FollowUp
from coaching.trials.selectors.proposals import permitted
from coaching.trials.selectors.stretch import Stretch
from devices.selectors import units_of
from insights.catalogue.levers import lever_of
from insights.methods.trials.adherence import applies
from insights.methods.trials.follow_up import FORTNIGHT
from insights.telling.trials import asked


@dataclass(frozen=True)
class Question:
    lever: str
    date: date
    aim: str


def follow_ups_for(coach: User) -> QuerySet[FollowUp]:
    return within_consent(of_coach(coach, FollowUp.objects.all())).select_related("member")


def experiments_for(coach: User) -> QuerySet[Experiment]:
    return within_consent(of_coach(coach, Experiment.objects.all())).select_related("member")


def follow_ups_due(coach: User) -> QuerySet[FollowUp]:
    """With a verdict, and with advice that is still out and not yet continued, changed or retired."""
    out = still_open(Recommendation.objects.filter(followed__decision=""))
    waiting = follow_ups_for(coach).filter(parts__recommendation__in=out)
    return waiting.exclude(verdict="").distinct()


def experiments_due(coach: User) -> QuerySet[Experiment]:
    return experiments_for(coach).exclude(state__in=LIVE).filter(shared_at=None, filed_at=None)


def is_permitted(experiment: Experiment) -> bool:
    return experiment.outcome in permitted(experiment.member).get(experiment.lever, ())


def live_experiment(member: Member) -> Experiment | None:
    """A restriction or a switch in the catalogue ends it at once, before the sweep has said so."""
    experiment = member.experiments.filter(state__in=LIVE).first()
    return experiment if experiment and is_permitted(experiment) else None


def under_test(member: Member, day: date) -> Experiment | None:
    experiment = live_experiment(member)
    return experiment if experiment and experiment.arm_on(day) is not None else None


def advice_in_play(member: Member, day: date) -> QuerySet[Recommendation]:
    """Open advice that is not resting on that day."""
    return open_advice(member).exclude(resting_on(member, day))


def questions(member: Member, today: date) -> list[Question]:
    """About yesterday, for each target under test that the data says nothing about."""
    day = today - timedelta(1)
    followed = advice_in_play(member, day).filter(
        followed__follow_up__verdict="", followed__start__lte=day, followed__follow_up__end__gte=day
    )
    targets = {
        lever_of(advice.lever, advice.direction): advice.target or 0
        for advice in followed.defer("chart")
        if day.weekday() in advice.weekdays
    }
    if experiment := under_test(member, day):
        targets[experiment.lever] = experiment.target
    if not targets:
        return []
    stretch, units = Stretch(member, day - timedelta(FORTNIGHT), day), units_of(member)
    return [
        Question(lever.key, day, asked(lever, target, units))
        for lever, target in targets.items()
        if not stretch.paused[-1] and np.isnan(stretch.on_target(lever, target)[-1])
        if applies(stretch.table, lever, target)[-1]
    ]
