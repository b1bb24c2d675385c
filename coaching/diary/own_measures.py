"""Which of the practice's own measures a member is asked, and what a day's answers and entries come to."""

from collections.abc import Sequence
from datetime import date, timedelta
from statistics import fmean

from accounts.kinds import OPT_IN
from accounts.models import Member
from coaching.advice.gate import open_advice_list
from coaching.trials.selectors.current import under_test
from devices.metrics import Combine, is_yes_no, metric
from devices.models.measures import Asking
from devices.own_measures import own_among
from devices.selectors import days_between
from devices.selectors.measures import askings_of


def asked_every(member: Member, day: date) -> dict[str, int]:
    """By measure, the days from one asking to the next. Advice and experiments need theirs daily."""
    askings = askings_of(member)
    followed = [name for advice in open_advice_list(member) for name in (advice.habit, advice.outcome)]
    if experiment := under_test(member, day):
        followed += [experiment.lever.habit, experiment.outcome]
    every = {name: every for name, every, _ in askings} | dict.fromkeys(followed, Asking.Every.DAY)
    declined = {name for name, _, declined in askings if declined}
    return {
        own.name: every[own.name]
        for own in own_among(every.keys() - declined)
        if not own.retired and (own.kind not in OPT_IN or own.kind in member.analysed_kinds)
    }


def due_on(member: Member, day: date) -> list[str]:
    """A weekly question stays until it is answered, and then rests."""
    due = []
    for name, every in asked_every(member, day).items():
        near = (day - timedelta(every - 1), day + timedelta(every - 1))
        others = (row for row in days_between(member, *near, with_excluded=True) if row.date != day)
        if every == Asking.Every.DAY or not any(name in row.values for row in others):
            due.append(name)
    return due


def day_value(name: str, logged: Sequence[float], answer: float | None = None) -> float:
    """What was logged did happen, so an answer can only add to a total. It replaces an average."""
    if is_yes_no(name):
        return 1 if logged else answer or 0
    if metric(name).combine is Combine.SUM:
        return max(sum(logged), answer or 0)
    return fmean(logged) if answer is None else answer
