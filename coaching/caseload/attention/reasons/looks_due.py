"""A member's question waits for the coach."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef
from django.urls import reverse

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.questions.models import Look
from coaching.questions.selectors import questions_for
from coaching.questions.words import question_text
from devices.selectors import units_of


def reasons(caseload: Caseload) -> Iterator[Reason]:
    wish = Exists(Look.objects.filter(question=OuterRef("pk"), choice=Look.Choice.EXPERIMENT))
    for asked in questions_for(caseload.coach).filter(member__in=caseload.members).annotate(wish=wish):
        member, words = asked.member_id, question_text(asked.lever, asked.outcome)
        words = units_of(caseload.members[member]).spelled(words)
        path = reverse("question", args=[member])
        if asked.wish:
            text = f"They would like an experiment on “{words}”"
            yield Reason(member, Weight.WAITING_FOR_ME, text, (f"wish:{asked.pk}",), path)
        elif asked.look_on and asked.look_on <= caseload.today(member):
            text = f"Their question is ready for a look: “{words}”"
            yield Reason(member, Weight.DUE, text, (f"look:{asked.pk}:{asked.look_on}",), path)
