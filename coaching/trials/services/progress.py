"""Keep follow-ups and experiments moving, and note what the member says along the way."""

from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Member
from accounts.refusal import Refused
from accounts.selectors import active_members
from accounts.services.members import lock_member
from accounts.sweeps import sweep
from coaching.trials.models import LIVE, Experiment, FollowUp, Pause
from coaching.trials.selectors.current import questions
from coaching.trials.services.experiments import advance_experiment
from coaching.trials.services.follow_ups import advance_follow_ups, awaiting_follow_up, dropped
from devices.selectors.schedule import waking_date


def advance_trials() -> None:
    owed = {
        *awaiting_follow_up().values_list("member", flat=True),
        *FollowUp.objects.filter(verdict="", end__lte=timezone.localdate()).values_list("member", flat=True),
        *dropped().values_list("follow_up__member", flat=True),
        *Experiment.objects.filter(state__in=LIVE).values_list("member", flat=True),
    }
    sweep(active_members().filter(pk__in=owed), advance)


@transaction.atomic
def advance(member: Member) -> None:
    lock_member(member.pk)
    today = waking_date(member, timezone.now())
    advance_experiment(member, today)
    advance_follow_ups(member, today)


def answer(*, member: Member, lever: str, day: str, kept: bool) -> None:
    """`day` is the ISO date that the question named, since a page may have stood open overnight."""
    asked = questions(member, waking_date(member, timezone.now()))
    for question in asked:
        if (question.lever, question.date.isoformat()) == (lever, day):
            member.adherence_answers.update_or_create(
                lever=lever, date=question.date, defaults={"kept": kept}
            )


def pause(*, member: Member, reason: str, first: date, last: date | None) -> None:
    if last and last < first:
        raise Refused("The last day cannot come before the first.")
    if any(abs(day - timezone.localdate()).days > 366 for day in (first, last or first)):
        raise Refused("Choose days within a year of today.")
    member.pauses.get_or_create(reason=reason, first=first, last=last)


def resume(*, pause: Pause) -> None:
    """The plan is back today. A pause that had not yet taken a whole day is forgotten."""
    yesterday = waking_date(pause.member, timezone.now()) - timedelta(1)
    if pause.first > yesterday:
        pause.delete()
    else:
        pause.last = min(pause.last or yesterday, yesterday)
        pause.save()
