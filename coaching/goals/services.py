from datetime import date

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import lock_member
from coaching.goals.models import Goal
from coaching.goals.safety import refuse_unsafe
from coaching.worries.services import alert_coach
from devices.metrics import metric

MOST_OPEN = 20


def add_goal(*, member: Member, text: str) -> None:
    """A form that is sent twice adds its goal once."""
    if not member.goals.filter(reached=False, text=text).exists():
        _require_room(member)
        member.goals.create(text=text)


@transaction.atomic
def set_number(
    *,
    member: Member,
    name: str,
    target: float,
    at_least: bool,
    start: float | None = None,
    due: date | None = None,
    text: str = "",
    goal: Goal | None = None,
) -> Goal:
    """Give a goal a number, or make one. A metric has one open goal, and a new target keeps its start."""
    lock_member(member.pk)
    today, label = timezone.localdate(timezone=member.zone), metric(name).label
    same = member.goals.filter(reached=False, metric=name).first()
    if goal and same and same != goal:
        raise Refused(f"There is already a goal for “{label}”. Change that one, or remove it.")
    if not (goal := goal or same):
        _require_room(member)
        goal = Goal(member=member)
    if goal.metric != name:
        goal.metric, goal.set_on = name, today
    goal.text, goal.start, goal.target, goal.at_least, goal.due = text or label, start, target, at_least, due
    refuse_unsafe(goal, today)
    goal.save()
    return goal


def warn_of_goals(member: Member) -> None:
    path = reverse("member", args=[member.pk])
    for goal in member.goals.filter(reached=False):
        alert_coach(member=member, text=goal.text, path=path, key=f"goal:{goal.pk}", needs=goal.needs)


def _require_room(member: Member) -> None:
    if member.goals.filter(reached=False).count() >= MOST_OPEN:
        raise Refused(f"There are already {MOST_OPEN} open goals. Mark one as reached, or remove one.")
