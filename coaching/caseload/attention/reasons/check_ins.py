"""The date for the next check-in, which the coach set by hand."""

from collections.abc import Iterator

from django.template.defaultfilters import date as date_text

from coaching.caseload.attention.reason import Caseload, Reason, Weight


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk, case in caseload.cases.items():
        due, today = case.next_check_in, caseload.today(pk)
        if due and due <= today:
            text = "A check-in is due today." if due == today else f"A check-in was due on {date_text(due)}."
            yield Reason(pk, Weight.DUE, text, (f"check_in:{due}",))
