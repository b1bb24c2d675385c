"""How much waits for each coach, for the lead: counts, and nothing about anyone's health."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from django.db.models import Count, Min, Sum

from accounts.models import Member, User
from accounts.selectors import coached, coaches, of_their_coach
from coaching.models.messages import Message
from coaching.selectors.rankings import RANKED


@dataclass(frozen=True)
class Load:
    coach: User
    assigned: int = 0
    sharing: int = 0
    cards: int = 0
    oldest_card: datetime | None = None
    messages: int = 0  # members who await an answer
    oldest_message: datetime | None = None


def loads() -> list[Load]:
    assigned = Member.objects.values("coach").annotate(assigned=Count("pk"))
    queues = (
        coached()
        .values("coach")
        .annotate(
            sharing=Count("pk"),
            cards=Sum("ranking__queued", filter=RANKED, default=0),
            oldest_card=Min("ranking__queued_at", filter=RANKED),
        )
    )
    waiting = of_their_coach(Message.objects.filter(awaits_reply=True))
    inboxes = waiting.values("coach").annotate(
        messages=Count("member", distinct=True), oldest_message=Min("sent_at")
    )
    figures: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in chain[Any](assigned, queues, inboxes):
        figures[row.pop("coach")] |= row
    return [Load(coach, **figures[coach.pk]) for coach in coaches()]
