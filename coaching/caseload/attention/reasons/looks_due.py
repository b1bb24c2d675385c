"""A member's question waits for the coach."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from accounts.models import User
from accounts.reads import read
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.questions.models import Look
from coaching.questions.selectors import questions_for
from coaching.questions.words import question_text
from devices.selectors import units_of


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for asked in _open(caseload.coach, list(caseload.members)):
        member, words = asked.member_id, question_text(asked.lever, asked.outcome)
        words = units_of(caseload.members[member]).spelled(words)
        path = reverse("question", args=[member])
        if asked.wish:
            text = f"They would like an experiment on “{words}”"
            yield Reason(member, Weight.WAITING_FOR_ME, text, (f"wish:{asked.pk}",), path)
        elif asked.look_on and asked.look_on <= caseload.today(member):
            text = f"Their question is ready for a look: “{words}”"
            yield Reason(member, Weight.DUE, text, (f"look:{asked.pk}:{asked.look_on}",), path)


@read
def _open(coach: User, members: list[int]) -> QuerySet[Any]:
    wish = Exists(Look.objects.filter(question=OuterRef("pk"), choice=Look.Choice.EXPERIMENT))
    return questions_for(coach).filter(member__in=members).annotate(wish=wish)
