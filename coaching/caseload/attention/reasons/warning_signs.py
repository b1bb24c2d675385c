"""What a member said in their intake that should not wait."""

from collections.abc import Iterator

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.intake.models import Intake


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for intake in Intake.objects.filter(member__in=caseload.members).exclude(warned_at=None):
        if signs := intake.warning_signs:
            text = f"Reports {', and '.join(signs)}. Suggest that they see a doctor soon."
            yield Reason(intake.pk, Weight.WARNING_SIGN, text, (intake.warning_mark,))
