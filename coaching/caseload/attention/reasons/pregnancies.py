"""A pregnancy changes what is safe to advise."""

from collections.abc import Iterator

from django.urls import reverse

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.intake.models import Intake


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk in Intake.objects.filter(member__in=caseload.members, pregnant=True).values_list("pk", flat=True):
        text = "Says that they are pregnant. Check what should never be advised."
        yield Reason(pk, Weight.DUE, text, ("pregnant",), reverse("member_advice", args=[pk]))
