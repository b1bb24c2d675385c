from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import User
from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.trials.selectors.current import experiments_due, follow_ups_due

_EXPERIMENTS = {
    "finished": "An experiment has finished, and its result is ready to share.",
    "stopped": "An experiment was stopped early.",
    "declined": "They said no to your experiment.",
}


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for member, pk, end in _follow_ups(caseload.coach, list(caseload.members)):
        text = "A follow-up is due: continue, change or retire the advice."
        yield Reason(member, Weight.DUE, text, (f"follow_up:{pk}:{end}",), reverse("follow_up", args=[pk]))
    for member, pk, state in _experiments(caseload.coach, list(caseload.members)):
        path = reverse("experiment", args=[pk])
        yield Reason(member, Weight.DUE, _EXPERIMENTS[state], (f"experiment:{pk}",), path)


@read
def _follow_ups(coach: User, members: list[int]) -> QuerySet[Any, Any]:
    return follow_ups_due(coach).filter(member__in=members).values_list("member", "pk", "end")


@read
def _experiments(coach: User, members: list[int]) -> QuerySet[Any, Any]:
    return experiments_due(coach).filter(member__in=members).values_list("member", "pk", "state")
