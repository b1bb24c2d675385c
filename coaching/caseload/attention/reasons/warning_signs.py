"""What a member said in their intake that should not wait."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.intake.models import Intake


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for intake in _warned(list(caseload.members)):
        if signs := intake.warning_signs:
            text = f"Reports {', and '.join(signs)}. Suggest that they see a doctor soon."
            yield Reason(intake.pk, Weight.WARNING_SIGN, text, (intake.warning_mark,))


@read
def _warned(members: list[int]) -> QuerySet[Any, Any]:
    return Intake.objects.filter(member__in=members).exclude(warned_at=None)
