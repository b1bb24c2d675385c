"""An experiment, from the coach's proposal to its one verdict."""

from contextlib import suppress
from dataclasses import asdict
from datetime import date, timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone

from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.services.members import lock_member
from coaching.advice.gate import open_advice
from coaching.advice.models import Recommendation
from coaching.advice.services.sending import AS_DRAFTED, TargetInTheWay, lock_and_require_coach, send
from coaching.trials.models import LIVE, Experiment
from coaching.trials.selectors.current import experiments_for, is_permitted
from coaching.trials.selectors.proposals import design
from coaching.trials.selectors.stretch import Stretch, data_is_in
from coaching.trials.services.news import share, tell
from devices.metrics import kinds_of
from devices.selectors import units_of
from devices.selectors.schedule import waking_date
from insights.catalogue.entries import entry_of_lever
from insights.catalogue.hypotheses import Hypothesis
from insights.catalogue.levers import Lever
from insights.catalogue.targets import Target
from insights.methods.trials.adherence import habit_changed
from insights.methods.trials.effect import Verdict, verdict_of
from insights.methods.trials.experiment import HISTORY, Layout, analyse, randomise, weekend_shift
from insights.telling.trials import asked, experiment_sentence

State = Experiment.State
WAIT = 14  # days for the last nights to sync or be uploaded, since there is no second verdict
NOT_PERMITTED = "This lever may no longer be advised."


@transaction.atomic
def propose(*, member: Member, coach: User, lever: Lever, outcome: str, days: int) -> Experiment:
    lock_and_require_coach(member, coach)
    if member.experiments.filter(state__in=LIVE).exists():
        raise Refused(f"{member.name} has an experiment already. One at a time keeps the answer clear.")
    plan = design(member, coach, lever, outcome)
    if days not in plan.detectable:
        raise Refused("Choose one of the lengths that are offered.")
    experiment = member.experiments.create(
        coach=coach,
        kinds=kinds_of([lever.habit, outcome]),
        lever_key=lever.key,
        direction=lever.healthy,
        target=plan.target.value,
        usual=plan.usual,
        outcome=outcome,
        days=days,
        detectable=plan.detectable[days],
        **asdict(plan.layout),
    )
    tell(experiment, "experiment", "proposed")
    return experiment


@transaction.atomic
def agree(*, experiment: Experiment, random: np.random.Generator | None = None) -> None:
    """It starts tomorrow. The order is drawn only now, so that nobody agrees because of it."""
    today = _lock(experiment)
    if experiment.state != State.PROPOSED or not is_permitted(experiment):
        raise Refused("This experiment is no longer on offer.")
    experiment.start, experiment.end = today + timedelta(1), today + timedelta(experiment.days)
    experiment.arms = randomise(
        _layout(experiment), experiment.days, random or np.random.default_rng()
    ).tolist()
    experiment.state = State.RUNNING
    experiment.save()


@transaction.atomic
def stop(*, experiment: Experiment, coach: User | None = None) -> None:
    """By the member, or by their `coach`. No verdict: stopping on a good run would make false ones."""
    if coach:
        lock_and_require_coach(experiment.member, coach)
    today = _lock(experiment)
    if not experiment.live:
        raise Refused("This experiment is over already.")
    if coach:
        experiment.filed_at = timezone.now()
        _end(experiment, today, f"{coach.name[:80]} stopped it.")
        tell(experiment, "experiment", "stopped")
    elif experiment.state == State.PROPOSED:
        experiment.state = State.DECLINED
        experiment.save()
    else:
        _end(experiment, today, f"{experiment.member.name[:80]} stopped it.")


def advance_experiment(member: Member, today: date) -> None:
    """For a caller who holds the member."""
    if not (experiment := member.experiments.filter(state__in=LIVE).first()):
        return
    if experiment.start and experiment.end and today > experiment.end:
        if data_is_in(member, [experiment.outcome], experiment.end, today, WAIT):
            _finish(experiment, experiment.start, experiment.end)
    elif not is_permitted(experiment):
        _end(experiment, today, NOT_PERMITTED)
        tell(experiment, "experiment", "stopped")


@transaction.atomic
def share_experiment(*, experiment: Experiment, coach: User) -> None:
    """The plan follows the result from now on. A change that works joins it, if it is not there yet."""
    _lock_ended(experiment, coach)
    if not experiment.verdict or experiment.shared_at:
        raise Refused("There is no result waiting to be shared.")
    if not is_permitted(experiment):
        raise Refused(f"{NOT_PERMITTED} Its result cannot be shared.")
    share(experiment, "experiment")
    member, lever, target = experiment.member, experiment.lever, experiment.target
    advised = open_advice(member).filter(lever=lever.key, outcome=experiment.outcome)
    if experiment.verdict == Verdict.HELPED and not advised.exists():
        words = asked(lever, target, units_of(member))
        recommendation = Recommendation(
            member=member,
            coach=coach,
            entry=entry_of_lever(lever.key),
            family=Hypothesis(lever, experiment.outcome).key,
            topic=experiment.topic,
            title=f"From your experiment: {member.tag_spellings.get(lever.key) or lever.title.lower()}",
            text=experiment_sentence(Verdict.HELPED, words, experiment.outcome),
            action=f"Aim for {words}.",
            kinds=experiment.kinds,
        )
        with suppress(TargetInTheWay):  # the result is shared all the same
            send(recommendation, Target(lever, target, target, target, experiment.outcome), AS_DRAFTED)


@transaction.atomic
def file_away(*, experiment: Experiment, coach: User) -> None:
    """It leaves the coach's list, unshared."""
    _lock_ended(experiment, coach)
    experiment.filed_at = timezone.now()
    experiment.save()


def _lock(experiment: Experiment) -> date:
    lock_member(experiment.member_id)
    experiment.refresh_from_db()
    return waking_date(experiment.member, timezone.now())


def _lock_ended(experiment: Experiment, coach: User) -> None:
    lock_and_require_coach(experiment.member, coach)
    if not experiments_for(coach).filter(pk=experiment.pk).exclude(state__in=LIVE).exists():
        raise Refused("There is no result to act on.")
    experiment.refresh_from_db()


def _layout(experiment: Experiment) -> Layout:
    return Layout(experiment.period, experiment.washout)


def _end(experiment: Experiment, today: date, because: str) -> None:
    experiment.state, experiment.stopped_because = State.STOPPED, because
    if experiment.start and experiment.end and experiment.start <= today:
        experiment.end = min(today, experiment.end)
    else:
        experiment.start = experiment.end = None
    experiment.save()


def _finish(experiment: Experiment, start: date, end: date) -> None:
    stretch, layout = Stretch(experiment.member, start - timedelta(HISTORY), end), _layout(experiment)
    outcome, lever, target = experiment.outcome, experiment.lever, experiment.target
    nights, arms, during = stretch.nights(outcome), np.array(experiment.arms), stretch.between(start)
    shift = weekend_shift(nights[~during], stretch.weekend[~during])
    effect = analyse((nights - shift * stretch.weekend)[during], arms, layout)
    counted = np.pad(layout.counted(experiment.days), (HISTORY, 0))
    sides = {"change": np.pad(arms, (HISTORY, 0)), "usual": np.pad(~arms, (HISTORY, 0))}
    kept = {name: stretch.adherence(lever, target, days) for name, days in sides.items()}
    experiment.result = {
        "effect": effect and asdict(effect),
        "left_out": int(stretch.paused[during].sum()),
        "changed": habit_changed(kept["usual"], kept["change"], lever, target),
        "adherence": {name: asdict(each) for name, each in kept.items()},
        **{name: stretch.dots(outcome, nights, days & counted) for name, days in sides.items()},
    }
    experiment.verdict = verdict_of([effect]) if effect else Verdict.CANNOT_TELL
    experiment.state = State.FINISHED
    experiment.save()
