from datetime import date, timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.selectors import coach_of
from accounts.services.members import lock_member
from coaching.notices.services.notify import notify
from coaching.questions.models import Look, MemberQuestion
from coaching.questions.selectors import QuestionStanding, options, standing_of, tallies
from devices.metrics import kinds_of

# Chosen by judgement.
NIGHTS = 10  # on each side, for each look
LONGEST_WAIT = timedelta(weeks=6)  # some people never have ten nights of one kind


@transaction.atomic
def ask(*, member: Member, key: str) -> None:
    """It takes the place of the question before it."""
    lock_member(member.pk)
    if not (option := next((each for each in options(member) if each.key == key), None)):
        raise Refused("That question cannot be asked now. Choose one from the list.")
    lever, today = option.lever, _today(member)
    if member.questions.filter(closed=False, lever_key=lever.key, outcome=option.outcome).exists():
        return
    member.questions.update(closed=True)
    member.questions.create(
        lever_key=lever.key,
        healthy=lever.healthy,
        outcome=option.outcome,
        kinds=kinds_of([lever.habit, option.outcome]),
        asked_on=today,
        wanted=NIGHTS,
        look_on=today + LONGEST_WAIT,
    )
    call_for_look(member)


@transaction.atomic
def put_aside(*, member: Member, question: MemberQuestion) -> None:
    lock_member(member.pk)
    member.questions.filter(pk=question.pk).update(closed=True)


def call_for_look(member: Member) -> None:
    """Call it when a member's days have changed. It tells the coach's list, which reads no days."""
    today = _today(member)
    waiting = member.questions.filter(closed=False, look_on__gt=today)
    if (question := waiting.first()) and all(each.nights >= each.wanted for each in tallies(question)):
        waiting.filter(pk=question.pk, wanted=question.wanted).update(look_on=today)


@transaction.atomic
def send_too_early(*, member: Member, question: MemberQuestion, coach: User, text: str) -> None:
    standing = _locked(member, question)
    if coach_of(member) != coach:
        raise Refused("Only their coach can send a look.")
    if standing.answer or (standing.question.look_on or date.max) > _today(member):
        raise Refused("No look is due now. It may have been sent already.")
    look = question.looks.create(coach=coach, text=text, sent_at=timezone.now())
    member.questions.filter(pk=question.pk).update(look_on=None)
    if member.user:
        path = reverse("question", args=[member.pk])
        notify(user=member.user, purpose="trial", path=path, key=f"look:{look.pk}")


@transaction.atomic
def choose(*, member: Member, question: MemberQuestion, choice: Look.Choice) -> None:
    """The member's answer to a look. One who asked for an experiment can still keep going instead."""
    standing = _locked(member, question)
    if not standing.look or standing.question.look_on:
        return
    question.looks.filter(pk=standing.look.pk).update(choice=choice)
    if choice == Look.Choice.GO_ON:
        so_far = min(each.nights for each in standing.tallies) // (1 if len(standing.tallies) > 1 else 2)
        again = {"wanted": so_far + NIGHTS, "look_on": _today(member) + LONGEST_WAIT}
        member.questions.filter(pk=question.pk).update(**again)


def _locked(member: Member, question: MemberQuestion) -> QuestionStanding:
    standing = standing_of(lock_member(member.pk))
    if not standing or standing.question != question:
        raise Refused("That question is no longer open.")
    return standing


def _today(member: Member) -> date:
    return timezone.localdate(timezone=member.zone)
