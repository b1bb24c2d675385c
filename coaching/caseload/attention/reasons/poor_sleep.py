"""Three months of poor sleep."""

from collections.abc import Iterator
from datetime import date

from django.template.defaultfilters import date as date_text

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from insights.methods.poor_sleep import LIMITS


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk, summary in caseload.summaries.items():
        for name, found in summary.poor_sleep.items():
            text = (
                f"Poor sleep on {found['poor']} of {found['recorded']} nights in the three months to "
                f"{date_text(date.fromisoformat(found['last']))}, most often {LIMITS[name].words}. "
                "If they feel it by day, suggest a doctor. This is not a diagnosis."
            )
            yield Reason(pk, Weight.DOCTOR, text, (found["mark"],))
