from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import User
from accounts.reads import read
from coaching.advice.selectors.sent import faded
from coaching.caseload.attention.reason import Caseload, Reason, Weight


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for member, pk, title in _faded(caseload.coach, list(caseload.members)):
        text = f"The evidence for “{title}” has faded. Keep the advice, or withdraw it."
        yield Reason(member, Weight.DUE, text, (f"faded:{pk}",), reverse("member_advice", args=[member]))


@read
def _faded(coach: User, members: list[int]) -> QuerySet[Any, Any]:
    return faded(coach).filter(member__in=members).values_list("member", "pk", "title")
