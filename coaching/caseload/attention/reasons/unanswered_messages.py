from collections.abc import Iterator

from django.db.models import Max
from django.urls import reverse
from django.utils.timesince import timesince

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.messages.selectors.conversations import unanswered


def reasons(caseload: Caseload) -> Iterator[Reason]:
    waiting = unanswered(caseload.coach).filter(member__in=caseload.members)
    for pk, since, newest in waiting.annotate(Max("pk")):
        text = f"A message has waited {timesince(since, caseload.now, depth=1)} for your answer."
        path = reverse("member_messages", args=[pk])
        yield Reason(pk, Weight.WAITING_FOR_ME, text, (f"message:{newest}",), path)
