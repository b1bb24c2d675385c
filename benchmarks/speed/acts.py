"""Times what people save, and each background task. It runs inside a practice that has lived a year."""

import pkgutil
import uuid
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

import time_machine
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import Member
from accounts.selectors import coached_by
from benchmarks.cost import Cost
from benchmarks.speed.every_feature import HEADACHE
from benchmarks.speed.walk import costs_of, signed_in
from cairn.celery import SWEEP_SECONDS
from coaching.diary.forms.check_in import CheckInForm
from coaching.diary.selectors import questions
from coaching.review.selectors.cards import cards
from coaching.review.selectors.queue import caseload_findings, in_review_order
from coaching.schedules.cautions import cautions_before
from coaching.weeks.drafting import draft_of
from coaching.weeks.selectors import waiting_weeks

GROUP = 20  # members


def saves(repeats: int) -> dict[str, list[Cost]]:
    """Each is rolled back, so that every repeat does the whole work."""
    member = Member.objects.get(handle="m0")
    assert member.coach and member.user
    costs = {}
    for role, user, acts in ("member", member.user, _by_member), ("coach", member.coach, _by_coach):
        client = signed_in(user)
        for name, path, fields in acts(member):
            costs[f"{role} saves {name}"] = costs_of(partial(_save, client, path, fields), repeats)
    return costs


def tasks() -> dict[str, list[Cost]]:
    """With nothing owed, and then a week on, when reviews, posts, reminders and trials have fallen due."""
    sweeps: dict[str, Callable[[], object]] = {name: pkgutil.resolve_name(name) for name in SWEEP_SECONDS}
    costs = {}
    for name, sweep in sweeps.items():
        sweep()
        costs[f"task {name}, idle"] = costs_of(sweep, 3)
    with time_machine.travel(timezone.now() + timedelta(7)):
        for name, sweep in sweeps.items():
            costs[f"task {name}, a week on"] = costs_of(transaction.atomic(partial(_undone, sweep)), 1)
    return costs


def _undone(act: Callable[[], object]) -> None:
    act()
    transaction.set_rollback(True)


@transaction.atomic
def _save(client: Client, path: str, fields: dict[str, Any]) -> None:
    answer = client.post(path, fields)
    if answer.status_code != 302 and b'data-state="decided"' not in answer.content:
        raise RuntimeError(f"{path} did not save, and answered {answer.status_code}.")
    transaction.set_rollback(True)


def _by_member(member: Member) -> Iterator[tuple[str, str, dict[str, Any]]]:
    day = member.days.filter(values__has_keys=["bedtime", "wake_time"]).latest("date")
    form = CheckInForm(None, asked=questions(member, day.date))
    as_shown = {field.name: field.value() for field in form if field.value() is not None}
    yield "a check-in", reverse("check_in", args=[day.date]), as_shown | {"rating": 4}
    yield "a coffee", reverse("log"), {"uid": uuid.uuid4(), "what": "caffeine_mg"}
    yield "her cycle", reverse("cycle"), {"hormonal": "no"}
    goal = reverse("new_goal_number", args=[member.pk])
    yield "a goal", f"{goal}?measure=energy", {"at_least": "True", "target": 4}
    yield "a question", reverse("question", args=[member.pk]), {"ask": "alcohol energy"}
    sent = member.weekly_reviews.filter(released_at__isnull=False)[0]
    yield "an answer to a week", reverse("my_week", args=[sent.pk]), {"answer": "talk"}
    yield "a message", reverse("conversation"), {"text": "Hello"}


def _by_coach(member: Member) -> Iterator[tuple[str, str, dict[str, Any]]]:
    assert member.coach
    (card,) = cards([in_review_order(caseload_findings(member.coach))[0].pk])
    words = {"version": card.finding.version, "text": card.text.sentence, "action": card.text.action}
    yield "an approval", reverse("finding", args=[card.finding.pk]), words | {"decision": "approve"}
    draft = draft_of(review := waiting_weeks(member.coach).get(member=member))
    words = {"version": draft.version, "text": draft.text, "action": draft.action}
    yield "a weekly review", reverse("week", args=[review.pk]), words | {"decision": "approve"}
    group = list(coached_by(member.coach).values_list("pk", flat=True)[:GROUP])
    yield f"a message to {GROUP}", reverse("write_to_group"), {"text": "Hello", "member": group}
    entry = {"act": "enter", "measure": HEADACHE.name, "day": timezone.localdate(), "value": 1}
    yield "a measure's value", reverse("member_measures", args=[member.pk]), entry
    yield "a call", reverse("call", args=[member.pk]), {"at": f"{timezone.localdate() + timedelta(5)}T12:00"}
    cautions = cautions_before(member, 8 * 60)
    times = {"bedtime": "23:00", "rise_time": "07:00", "read": cautions.token if cautions else ""}
    yield "a sleep schedule", reverse("change_sleep_schedule", args=[member.pk]), times
