"""A recent check-in whose note has words that should not wait."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from accounts.kinds import Kind
from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.diary.models import NOTE_KINDS, CheckIn
from coaching.messages.worries import worry_in
from devices.models import Exclusion

NEWS = timedelta(days=14)


def reasons(caseload: Caseload) -> Iterator[Reason]:
    shared = [pk for pk, member in caseload.members.items() if NOTE_KINDS in Kind(member.consent.kinds)]
    notes = _notes(shared, caseload.now.date() - NEWS)
    latest = {(pk, worry): day for pk, day, note in notes if (worry := worry_in(note))}
    for (pk, worry), day in latest.items():
        text, mark = f"A check-in's note may speak of {worry}. Read it now.", f"note:{day}:{worry.split()[0]}"
        yield Reason(pk, Weight.WARNING_SIGN, text, (mark,), reverse("day", args=[pk, day]))


@read
def _notes(members: list[int], since: date) -> QuerySet[Any, Any]:
    excluded = Exclusion.objects.filter(member=OuterRef("member"), date=OuterRef("date"))
    written = CheckIn.objects.filter(~Exists(excluded), member__in=members, date__gte=since).exclude(note="")
    return written.order_by("date").values_list("member", "date", "note")
