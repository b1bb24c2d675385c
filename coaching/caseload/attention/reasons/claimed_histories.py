"""A history had no owner to ask when the lead gave it away, so the coach is a second pair of eyes."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from accounts.models import Claim
from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for claim in _claims(list(caseload.members)):
        weight = Weight.DUE if claim.is_self_given else Weight.ROUTINE
        yield Reason(claim.member_id, weight, f"{claim} Check that it is theirs.", (f"claim:{claim.pk}",))


@read
def _claims(members: list[int]) -> QuerySet[Any, Any]:
    return Claim.objects.filter(member__in=members).select_related("member", "given_by")
