"""Follow-ups and experiments that began some weeks ago, with days to match."""

from collections.abc import Iterable
from datetime import date, timedelta

import numpy as np
from django.utils import timezone

from accounts.models import Member
from cairn.demo.people import People, import_days
from coaching.advice.services.sending import write_own
from coaching.trials.models import Experiment, Followed
from coaching.trials.selectors.proposals import design
from coaching.trials.services.experiments import agree, propose
from coaching.trials.services.follow_ups import decide, share_follow_up
from coaching.trials.services.progress import advance
from devices.selectors import counted_days, rows_of
from insights.catalogue.guidelines import GUIDELINES
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.outcomes import HEART, LATENCY

DRY = {"alcohol_drinks": 0.0}


def add_trials(people: People) -> None:
    """After the catalogue is accepted, and before mining, since it changes days."""
    first, random = people.members[0], np.random.default_rng(1)
    for number, member in enumerate([first, *people.members[16:21]]):
        _follow_up(member, keeps_to_it=number % 3 < 2, random=random)
        if number != 1:  # that one is left for the coach
            assert member.coach
            part = Followed.objects.get(follow_up__member=member)
            share_follow_up(follow_up=part.follow_up, coach=member.coach)
            decide(part=part, coach=member.coach, decision=Followed.Decision.CONTINUED)
    willa = Member.objects.get(user__email="willa@demo.example")
    _advise_five_weeks_ago(willa, "daily_steps")
    advance(willa)
    _experiment(first, began=6, random=random)
    _experiment(people.members[22], began=86, random=random)


def _advise_five_weeks_ago(member: Member, key: str) -> None:
    assert member.coach
    guideline = GUIDELINES[key]
    advice = write_own(
        member=member,
        coach=member.coach,
        guideline=guideline,
        title=guideline.title,
        text=guideline.text,
        action=guideline.action,
    )
    advice.released_at -= timedelta(36)
    advice.response = advice.Response.TRYING
    advice.save()


def _follow_up(member: Member, *, keeps_to_it: bool, random: np.random.Generator) -> None:
    _advise_five_weeks_ago(member, "dry_evenings")
    if keeps_to_it:
        days = (timezone.localdate() - timedelta(back) for back in range(36) if random.random() < 0.85)
        _relive(member, days, DRY, HEART, 0.94)
    advance(member)


def _experiment(member: Member, *, began: int, random: np.random.Generator) -> None:
    assert member.coach
    lever = LEVERS_BY_KEY["screens"]
    days = max(design(member, member.coach, lever, LATENCY).detectable)
    experiment = propose(member=member, coach=member.coach, lever=lever, outcome=LATENCY, days=days)
    agree(experiment=experiment, random=random)
    start = timezone.localdate() - timedelta(began)
    Experiment.objects.filter(pk=experiment.pk).update(
        proposed_at=timezone.now() - timedelta(began + 1), start=start, end=start + timedelta(days - 1)
    )
    kept = (start + timedelta(n) for n, arm in enumerate(experiment.arms) if arm and random.random() < 0.85)
    _relive(member, kept, {lever.habit: experiment.target - 10}, LATENCY, 0.45)
    advance(member)


def _relive(
    member: Member, days: Iterable[date], habit: dict[str, float], outcome: str, factor: float
) -> None:
    changed = {}
    for row in rows_of(counted_days(member).filter(date__in=list(days))):
        changed[row.date] = row.values | habit
        if outcome in row.values:
            changed[row.date][outcome] = round(row.values[outcome] * factor, 1)
    import_days(member, changed)
