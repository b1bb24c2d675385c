"""A lasting change in how a member moves through the day."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from accounts.kinds import Kind
from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from insights.models.routines import Routine
from insights.telling.routines import change_text

STILL_NEWS = timedelta(days=21)


def reasons(caseload: Caseload) -> Iterator[Reason]:
    sharing = [pk for pk, member in caseload.members.items() if Kind.ACTIVITY in member.analysed_kinds]
    for pk, noticed, since, differences in _changes(sharing):
        assert noticed and since
        if caseload.today(pk) - noticed <= STILL_NEWS:
            path = reverse("member_routine", args=[pk])
            yield Reason(pk, Weight.UNUSUAL, change_text(since, differences), (f"routine:{since}",), path)


@read
def _changes(members: list[int]) -> QuerySet[Any, Any]:
    changed = Routine.objects.filter(member__in=members).exclude(change_noticed=None)
    return changed.values_list("member", "change_noticed", "changed_since", "differences")
