"""How the practice is doing, for its lead: counts and states, and nothing about anyone's health."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from django.db.models import Count, Exists, F, Min, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from accounts.models import Member, User
from accounts.selectors import active_members, coached, coaches
from coaching.models import Recommendation, Review
from coaching.models.messages import Message
from coaching.selectors.rankings import RANKED
from devices.models import Import
from insights.catalogue.families import FAMILIES
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.models import Mined
from insights.services.mining import owed_mining

# A family's figures are shown once they are about this many members, so that none can be traced to one.
FEWEST_MEMBERS = 3
Decision, Response = Review.Decision, Recommendation.Response


@dataclass(frozen=True)
class Load:
    coach: User
    assigned: int = 0
    sharing: int = 0
    cards: int = 0
    oldest_card: datetime | None = None
    messages: int = 0  # members who await an answer
    oldest_message: datetime | None = None


@dataclass(frozen=True)
class Record:
    """What became of one family's findings."""

    title: str
    reviewed: int
    approved: int
    answered: int
    helped: int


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
    waiting = Message.objects.filter(awaits_reply=True, member__in=coached(), coach=F("member__coach"))
    inboxes = waiting.values("coach").annotate(
        messages=Count("member", distinct=True), oldest_message=Min("sent_at")
    )
    figures: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in chain[Any](assigned, queues, inboxes):
        figures[row.pop("coach")] |= row
    return [Load(coach, **figures[coach.pk]) for coach in coaches()]


def family_records() -> list[Record]:
    """The most reviewed first. Families that few members have had are counted together."""
    decided = Review.objects.filter(decision__in=(Decision.APPROVED, Decision.REJECTED))
    decisions = decided.values_list("entry").annotate(
        members=Count("member", distinct=True),
        reviewed=Count("pk"),
        approved=Count("pk", filter=Q(decision=Decision.APPROVED)),
    )
    responses = (
        answered_advice()
        .values_list("review__entry")
        .annotate(answered=Count("review"), helped=Count("review", filter=Q(response=Response.HELPED)))
    )
    answers = {row[0]: row[1:] for row in responses}
    rows = [(*row, *answers.get(row[0], (0, 0))) for row in decisions]
    records = [
        Record(_title(entry), *counts) for entry, members, *counts in rows if members >= FEWEST_MEMBERS
    ]
    records.sort(key=lambda record: (-record.reviewed, record.title))
    if rare := [counts for _, members, *counts in rows if members < FEWEST_MEMBERS]:
        records.append(Record("Others, each with few members", *map(sum, zip(*rare, strict=True))))
    return records


def answered_advice() -> QuerySet[Recommendation]:
    """That which came from a finding."""
    return Recommendation.objects.filter(review__isnull=False).exclude(response="").order_by()


def failed_imports() -> QuerySet[Import]:
    """Those that no later import of the member's has made up for."""
    later = Import.objects.filter(member=OuterRef("member"), pk__gt=OuterRef("pk"), state=Import.State.DONE)
    failed = Import.objects.filter(state=Import.State.FAILED, member__in=active_members())
    made_up_for = Exists(later.exclude(folder=""))
    return failed.exclude(made_up_for).select_related("member").defer("outcome", "repeats")


def failed_mining() -> QuerySet[Mined]:
    """A failure puts the next try off for longer than any worker holds a row."""
    put_off = owed_mining().filter(free_at__gt=timezone.now() + Mined.LEASE)
    return put_off.select_related("member").defer("summary").order_by("free_at")


def _title(entry: str) -> str:
    if entry in FAMILIES:
        return FAMILIES[entry].title
    return f"Rules: {LEVERS_BY_KEY[entry].title if entry in LEVERS_BY_KEY else 'A member’s own tags'}"
