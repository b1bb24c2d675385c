"""A pregnancy changes what is safe to advise."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.intake.models import Intake


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk in _pregnant(list(caseload.members)):
        text = "Says that they are pregnant. Check what should never be advised."
        yield Reason(pk, Weight.DUE, text, ("pregnant",), reverse("member_advice", args=[pk]))


@read
def _pregnant(members: list[int]) -> QuerySet[Any, Any]:
    return Intake.objects.filter(member__in=members, pregnant=True).values_list("pk", flat=True)
