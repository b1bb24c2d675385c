from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby
from operator import attrgetter

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.timesince import timesince

from accounts.models import User
from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.messages.models import Message
from coaching.messages.selectors.conversations import messages_of
from coaching.worries.words import worry_in


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk, theirs in groupby(_waiting(caseload.coach, list(caseload.members)), attrgetter("member_id")):
        waiting, path = list(theirs), reverse("member_messages", args=[pk])
        for worry, message in {worry_in(each.text): each for each in waiting}.items():
            if worry:
                text = f"A message may speak of {worry}. Read it now."
                yield Reason(pk, Weight.WARNING_SIGN, text, (f"worry:{message.pk}",), path)
        since = min(waiting[0].sent_at, caseload.now - timedelta(minutes=1))  # never "0 minutes"
        text = f"A message has waited {timesince(since, caseload.now, depth=1)} for your answer."
        yield Reason(pk, Weight.WAITING_FOR_ME, text, (f"message:{waiting[-1].pk}",), path)


@read
def _waiting(coach: User, members: list[int]) -> QuerySet[Message]:
    return messages_of(coach).filter(awaits_reply=True, member__in=members).order_by("member_id", "pk")
