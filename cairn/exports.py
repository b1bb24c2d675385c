"""Rows for `export_data`, header first."""

from collections.abc import Iterator
from typing import Any, Final

from django.db.models import QuerySet

from accounts.models import Member
from coaching.weeks.drafting import draft_of
from coaching.weeks.models import WeeklyReview
from devices.metrics import METRICS, in_order
from devices.selectors import counted_days, rows_of, units_of
from devices.units import Units, clock_text, written
from insights.facts import is_insight, is_rule
from insights.models import Finding
from insights.selectors import current_choices, finding_text
from insights.selectors.bedtime import stored_estimates

ExportRows = Iterator[list[Any]]

INSIGHT_FACTS: Final = ("kind", "measurement", "context_a", "context_b", "difference", "confidence")
RULE_FACTS: Final = (
    "habit",
    "outcome",
    "direction",
    "contrast",
    "effect",
    "low",
    "high",
    "probability",
    "nights",
)


def days(members: QuerySet[Member]) -> ExportRows:
    # Read twice, so that memory holds one member however large the practice.
    used: set[str] = set()
    for member in members:
        used.update(*(row.values for row in rows_of(counted_days(member))))
    names = [*METRICS, "bedtime_estimate", *in_order(used - METRICS.keys())]
    yield ["member", "date", *names]
    for member in members:
        handle, estimates = cell(member.handle), stored_estimates(member)
        for row in rows_of(counted_days(member)):
            cells = written(row.values)
            if row.date in estimates and "bedtime" not in cells:
                cells["bedtime_estimate"] = clock_text(estimates[row.date])
            yield [handle, row.date, *map(cells.get, names)]


def insights(members: QuerySet[Member]) -> ExportRows:
    yield ["member", "key", "family", *INSIGHT_FACTS, "text", "action"]
    for finding, words in _findings(members, Finding.Type.INSIGHT):
        facts = finding.typed_facts
        assert is_insight(facts)
        values = [facts[name] for name in INSIGHT_FACTS]
        yield [*map(cell, (finding.member.handle, finding.key, finding.family, *values, *words))]


def rules(members: QuerySet[Member]) -> ExportRows:
    yield ["member", "key", *RULE_FACTS, "text", "action"]
    for finding, words in _findings(members, Finding.Type.RULE):
        facts = finding.typed_facts
        assert is_rule(facts)
        spelled = facts | {"contrast": units_of(finding.member).spelled(facts["contrast"])}
        values = [spelled[name] for name in RULE_FACTS]
        yield [*map(cell, (finding.member.handle, finding.key, *values, *words))]


def weeks(members: QuerySet[Member]) -> ExportRows:
    """As the coach sent it, or else as it is drafted."""
    yield ["member", "week_ending", "text", "action"]
    reviews = WeeklyReview.objects.filter(member__in=members, withdrawn_at=None)
    for review in (
        reviews.select_related("member__consent").order_by("member__handle", "ending").iterator(500)
    ):
        words = review if review.released_at else draft_of(review)
        text = " ".join(words.text.split())
        yield [*map(cell, (review.member.handle, review.ending, text, words.action))]


def _findings(members: QuerySet[Member], type: str) -> Iterator[tuple[Finding, tuple[str, str]]]:
    choices = current_choices()
    standing = Finding.objects.filter(member__in=members, type=type, standing=True).select_related("member")
    for finding in standing.order_by("member__handle", "-confidence", "key").iterator(500):
        text = finding_text(finding, choices, Units(spellings=finding.member.tag_spellings))
        yield finding, (text.sentence, text.action)


def cell(value: Any) -> Any:
    runs_as_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if runs_as_formula else value
