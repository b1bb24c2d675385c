"""How much waits for each coach, for the lead: counts, and nothing about anyone's health."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from django.core.cache import cache
from django.db.models import Count, Min

from accounts.models import Member, User
from accounts.selectors import coached, coaches, of_their_coach
from coaching.messages.models import Message
from coaching.review.selectors.queue import caseload_findings, in_review_order, queued_at

BACKLOGS = "backlogs"  # a key in the cache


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
    sharing = coached().values("coach").annotate(sharing=Count("pk"))
    waiting = of_their_coach(Message.objects.filter(awaits_reply=True))
    inboxes = waiting.values("coach").annotate(
        messages=Count("member", distinct=True), oldest_message=Min("sent_at")
    )
    figures: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in chain[Any](assigned, sharing, inboxes):
        figures[row.pop("coach")] |= row
    # It reads every finding in the practice, so a sweep counts ahead of the page.
    backlogs = cache.get(BACKLOGS, {})
    return [
        Load(coach, **figures[coach.pk], **(backlogs.get(coach.pk) or backlog_of(coach)))
        for coach in coaches()
    ]


def backlog_of(coach: User) -> dict[str, Any]:
    cards = [entry.pk for entry in in_review_order(caseload_findings(coach))]
    return {"cards": len(cards), "oldest_card": min(queued_at(cards).values(), default=None)}
