from collections.abc import Iterator

from django.urls import reverse

from coaching.advice.selectors.sent import faded
from coaching.caseload.attention.reason import Caseload, Reason, Weight


def reasons(caseload: Caseload) -> Iterator[Reason]:
    theirs = faded(caseload.coach).filter(member__in=caseload.members)
    for member, pk, title in theirs.values_list("member", "pk", "title"):
        text = f"The evidence for “{title}” has faded. Keep the advice, or withdraw it."
        yield Reason(member, Weight.DUE, text, (f"faded:{pk}",), reverse("member_advice", args=[member]))
