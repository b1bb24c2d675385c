"""What became of each family's findings across the practice. Counts only."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from coaching.advice.models import Recommendation
from coaching.review.models import Review
from devices.metrics import metric
from devices.own_measures import is_own
from insights.catalogue.families import FAMILIES
from insights.catalogue.levers import LEVERS_BY_KEY

# A family's figures are shown once they are about this many members, so that none can be traced to one.
FEWEST_MEMBERS = 3
Decision, Response = Review.Decision, Recommendation.Response


@dataclass(frozen=True)
class FamilyRecord:
    """What became of one family's findings."""

    title: str
    reviewed: int
    approved: int
    answered: int
    helped: int


def family_records() -> list[FamilyRecord]:
    """The most reviewed first. Families that few members have had are counted together."""
    decided = Review.objects.filter(decision__in=(Decision.APPROVED, Decision.REJECTED))
    decisions = decided.values_list("entry").annotate(
        members=Count("member", distinct=True),
        reviewed=Count("decision"),
        approved=Count("decision", filter=Q(decision=Decision.APPROVED)),
    )
    responses = (
        answered_advice()
        .values_list("review__entry")
        .annotate(answered=Count("review"), helped=Count("review", filter=Q(response=Response.HELPED)))
    )
    answers = {row[0]: row[1:] for row in responses}
    rows = [(*row, *answers.get(row[0], (0, 0))) for row in decisions]
    records = [
        FamilyRecord(_title(entry), *counts) for entry, members, *counts in rows if members >= FEWEST_MEMBERS
    ]
    records.sort(key=lambda record: (-record.reviewed, record.title))
    if rare := [counts for _, members, *counts in rows if members < FEWEST_MEMBERS]:
        records.append(FamilyRecord("Others, each with few members", *map(sum, zip(*rare, strict=True))))
    return records


def answered_advice() -> QuerySet[Recommendation]:
    """That which came from a finding."""
    return Recommendation.objects.filter(review__isnull=False).exclude(response="").order_by()


def _title(entry: str) -> str:
    if is_own(entry):
        return f"Rules: {metric(entry).label}"
    if entry in FAMILIES:
        return FAMILIES[entry].title
    return f"Rules: {LEVERS_BY_KEY[entry].title if entry in LEVERS_BY_KEY else 'A member’s own tags'}"
