"""The date on which the coach asked to be reminded of a member."""

from collections.abc import Iterator

from django.template.defaultfilters import date as date_text

from coaching.caseload.attention.reason import Caseload, Reason, Weight


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk, case in caseload.cases.items():
        due, today = case.next_check_in, caseload.today(pk)
        if due and due <= today:
            text = f"You asked to be reminded of them {'today' if due == today else f'on {date_text(due)}'}."
            yield Reason(pk, Weight.DUE, text, (f"check_in:{due}",))
