"""Words that should not wait, wherever a member wrote them. `unanswered_messages` has those in messages."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any
from zlib import crc32

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from accounts.kinds import NOTHING, Kind
from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.diary.models import NOTE_KINDS, CheckIn
from coaching.goals.models import Goal
from coaching.intake.models import Intake
from coaching.worries.words import worry_in
from devices.metrics import TAG_PREFIX, metric
from devices.models import Exclusion
from devices.models.entries import Entry

NEWS = timedelta(days=14)


def reasons(caseload: Caseload) -> Iterator[Reason]:
    latest = {}
    for pk, place, words, needs, day in _written(list(caseload.members), caseload.now.date() - NEWS):
        if needs in Kind(caseload.members[pk].consent.kinds) and (worry := worry_in(words)):
            # Other words are news, even on a day whose first words the coach has seen.
            mark = f"note:{day}:{crc32(words.encode())}"
            text = f"{place} may speak of {worry}. Read it now."
            path = reverse("day", args=[pk, day]) if day else ""
            latest[pk, text] = Reason(pk, Weight.WARNING_SIGN, text, (mark,), path)
    yield from latest.values()


def _written(members: list[int], since: date) -> Iterator[tuple[int, str, str, Kind, date | None]]:
    """Who wrote it, where, the words, what they must share for it to be read, and its day if it has one."""
    for pk, day, note in _notes(members, since):
        yield pk, "A check-in's note", note, NOTE_KINDS, day
    for pk, day, tag in _tags(members, since):
        yield pk, "A tag in their log", tag, metric(tag).needs, day
    for goal in _goals(members):
        yield goal.member_id, "A goal", goal.text, goal.needs, None
    for pk, medicines in _medicines(members):
        yield pk, "Their intake", medicines, NOTHING, None


def _counted_lately(members: list[int], since: date) -> Q:
    excluded = Exclusion.objects.filter(member=OuterRef("member"), date=OuterRef("date"))
    return Q(~Exists(excluded), member__in=members, date__gte=since)


@read
def _notes(members: list[int], since: date) -> QuerySet[Any, Any]:
    written = CheckIn.objects.filter(_counted_lately(members, since)).exclude(note="")
    return written.order_by("date").values_list("member", "date", "note")


@read
def _tags(members: list[int], since: date) -> QuerySet[Any, Any]:
    logged = Entry.objects.filter(_counted_lately(members, since), metric__startswith=TAG_PREFIX)
    return logged.order_by("date").values_list("member", "date", "metric")


@read
def _goals(members: list[int]) -> QuerySet[Goal]:
    return Goal.objects.filter(member__in=members, reached=False)


@read
def _medicines(members: list[int]) -> QuerySet[Any, Any]:
    return Intake.objects.filter(member__in=members).exclude(medication="").values_list("pk", "medication")
