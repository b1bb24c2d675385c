"""What a coach has to review."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from django.db.models import Min, OuterRef, QuerySet, Subquery

from accounts.models import User
from accounts.reads import read
from accounts.selectors import coached_by
from coaching.review.models import Review
from coaching.review.selectors.triage import PER_WEEK, WEEK, QueueState, TriagedFinding, triage
from insights.models import Acceptance, Finding


def caseload_findings(coach: User) -> list[TriagedFinding]:
    """Every standing finding of all the members whom they coach."""
    by_member = triage(coach, _caseload(coach))
    return [entry for theirs in by_member.values() for entry in theirs]


@read
def _caseload(coach: User) -> QuerySet[Any, int]:
    return coached_by(coach).values_list("pk", flat=True)


def in_review_order(entries: Iterable[TriagedFinding]) -> list[TriagedFinding]:
    """The queue: everyone's best card first, then everyone's second."""
    queued = (entry for entry in entries if entry.state == QueueState.QUEUED)
    return sorted(queued, key=lambda entry: (entry.place, -entry.worth, entry.pk))


def queued_at(cards: Collection[int]) -> dict[int, datetime]:
    """By member, when the coach could first have seen any of these findings: it was found, shared and awake,
    the catalogue was accepted, and the weekly cap had room."""
    # The weekly cap lifts when the third-newest review is seven days old.
    reviews = Review.objects.filter(member=OuterRef("member")).order_by("-at").values("at")
    rows = Finding.objects.filter(pk__in=cards).annotate(filled=Subquery(reviews[PER_WEEK - 1 : PER_WEEK]))
    accepted = Acceptance.objects.aggregate(first=Min("at"))["first"]
    times = defaultdict(list)
    for member, filled, *moments in rows.values_list(
        "member", "filled", "found_at", "member__consent__changed_at", "review__until"
    ):
        times[member].append(max(filter(None, (filled and filled + WEEK, accepted, *moments))))
    return {member: min(theirs) for member, theirs in times.items()}
