"""What a coach has to review, in the stored order."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Min, OuterRef, QuerySet, Subquery, Sum

from accounts.models import User
from accounts.selectors import coached_by
from coaching.models import Review
from coaching.models.rankings import Triaged
from coaching.selectors.rankings import RANKED
from coaching.selectors.triage import PER_WEEK, WEEK, Entry, State, triage
from insights.models import Acceptance, Finding


class Backlog(NamedTuple):
    queued: int
    later: int


def triaged(coach: User) -> QuerySet[Triaged]:
    return Triaged.objects.filter(ranking__in=coached_by(coach).filter(RANKED).values("pk"))


def in_review_order(coach: User) -> QuerySet[Triaged]:
    """The queue: everyone's best card first, then everyone's second."""
    return triaged(coach).filter(state=State.QUEUED).order_by("place", "-worth", "pk")


def afresh(coach: User, stored: Sequence[Triaged]) -> dict[int, Entry]:
    """By id, all the findings of the members behind these rows, as they stand at this moment."""
    by_member = triage(coach, {row.ranking_id for row in stored})
    return {entry.pk: entry for theirs in by_member.values() for entry in theirs}


def still_so(stored: Sequence[Triaged], entries: dict[int, Entry]) -> list[int]:
    """A stored row may be late, so it is shown only if its finding is still in sight, and in that state."""
    return [row.pk for row in stored if row.pk in entries and entries[row.pk].state == row.state]


def backlog(coach: User) -> Backlog:
    sums = {name: Sum(f"ranking__{name}", default=0) for name in Backlog._fields}
    return Backlog(**coached_by(coach).filter(RANKED).aggregate(**sums))


def queued_at(cards: Collection[int]) -> dict[int, datetime]:
    """By member, when the coach could first have seen any of these findings: it was found, shared and awake,
    the catalogue was accepted, and the weekly cap had room."""
    # Room opens when the last review but two is a week old.
    reviews = Review.objects.filter(member=OuterRef("member")).order_by("-at").values("at")
    rows = Finding.objects.filter(pk__in=cards).annotate(filled=Subquery(reviews[PER_WEEK - 1 : PER_WEEK]))
    accepted = Acceptance.objects.aggregate(first=Min("at"))["first"]
    times = defaultdict(list)
    for member, filled, *moments in rows.values_list(
        "member", "filled", "found_at", "member__consent__changed_at", "review__until"
    ):
        times[member].append(max(filter(None, (filled and filled + WEEK, accepted, *moments))))
    return {member: min(theirs) for member, theirs in times.items()}
