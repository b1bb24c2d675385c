from collections.abc import Iterator

from django.template.defaultfilters import pluralize
from django.urls import reverse

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.review.selectors.triage import QueueState


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk, theirs in caseload.findings.items():
        if marks := tuple(f"finding:{entry.pk}" for entry in theirs if entry.state == QueueState.QUEUED):
            text = f"{len(marks)} finding{pluralize(len(marks))} to review."
            yield Reason(pk, Weight.ROUTINE, text, marks, reverse("member_findings", args=[pk]))
