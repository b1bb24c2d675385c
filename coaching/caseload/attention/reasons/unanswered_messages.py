from collections.abc import Iterator
from typing import Any

from django.db.models import Max, QuerySet
from django.urls import reverse
from django.utils.timesince import timesince

from accounts.models import User
from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.messages.selectors.conversations import unanswered


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk, since, newest in _waiting(caseload.coach, list(caseload.members)):
        text = f"A message has waited {timesince(since, caseload.now, depth=1)} for your answer."
        path = reverse("member_messages", args=[pk])
        yield Reason(pk, Weight.WAITING_FOR_ME, text, (f"message:{newest}",), path)


@read
def _waiting(coach: User, members: list[int]) -> QuerySet[Any, Any]:
    return unanswered(coach).filter(member__in=members).annotate(Max("pk"))
