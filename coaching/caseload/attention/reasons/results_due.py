from collections.abc import Iterator

from django.urls import reverse

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.trials.selectors.current import experiments_due, follow_ups_due

_EXPERIMENTS = {
    "finished": "An experiment has finished, and its result is ready to share.",
    "stopped": "An experiment was stopped early.",
    "declined": "They said no to your experiment.",
}


def reasons(caseload: Caseload) -> Iterator[Reason]:
    due = follow_ups_due(caseload.coach).filter(member__in=caseload.members)
    for member, pk, end in due.values_list("member", "pk", "end"):
        text = "A follow-up is due: continue, change or retire the advice."
        yield Reason(member, Weight.DUE, text, (f"follow_up:{pk}:{end}",), reverse("follow_up", args=[pk]))
    ended = experiments_due(caseload.coach).filter(member__in=caseload.members)
    for member, pk, state in ended.values_list("member", "pk", "state"):
        path = reverse("experiment", args=[pk])
        yield Reason(member, Weight.DUE, _EXPERIMENTS[state], (f"experiment:{pk}",), path)
