"""Who needs a coach today, and why.

Each module in `reasons/` finds one kind of reason. It has `reasons(caseload: Caseload) -> Iterable[Reason]`,
which makes a fixed number of queries however many members there are.
"""

import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache
from types import ModuleType

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Member, User
from accounts.reads import read
from coaching.caseload.attention import reasons as folder
from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.caseload.models import Case
from coaching.caseload.selectors.summaries import Shared, summaries_for
from coaching.goals.selectors import goal_metrics_of
from coaching.review.selectors.triage import TriagedFinding, triage


@dataclass(frozen=True)
class Standing:
    """One member on their coach's list."""

    member: Member
    today: date
    summary: Shared | None
    case: Case | None
    findings: list[TriagedFinding]
    reasons: list[Reason]  # the weightiest first
    news: list[Reason]  # those of them that the coach has not seen
    goals: set[str]  # their metrics, shared or not: match them only against the summary

    @property
    def pressing(self) -> bool:
        """Nearly everyone has findings to review each week, so those alone do not single a member out."""
        return any(reason.weight > Weight.ROUTINE for reason in self.news)

    @property
    def urgency(self) -> list[Weight]:
        """The weightiest news decides, then the next."""
        return [reason.weight for reason in self.news]

    @property
    def group(self) -> str:
        return self.case.group if self.case else ""

    @property
    def marks(self) -> str:
        return " ".join(mark for reason in self.reasons for mark in reason.marks)


def standings(coach: User, members: Iterable[Member]) -> list[Standing]:
    """For members who are `coached_by` this coach, most pressing first."""
    by_id = {member.pk: member for member in members}
    cases = {case.member_id: case for case in _cases(coach, list(by_id))}
    caseload = Caseload(
        coach, timezone.now(), by_id, summaries_for(coach, by_id), cases, triage(coach, by_id)
    )
    found = defaultdict(list)
    for module in _modules():
        for reason in module.reasons(caseload):
            found[reason.member_id].append(reason)
    goals = goal_metrics_of(by_id)
    everyone = (_standing(caseload, pk, found[pk], goals[pk]) for pk in by_id)
    return sorted(everyone, key=lambda standing: standing.urgency, reverse=True)


@read
def _cases(coach: User, members: list[int]) -> QuerySet[Case]:
    return Case.objects.filter(coach=coach, member__in=members)


def _standing(caseload: Caseload, pk: int, reasons: list[Reason], goals: set[str]) -> Standing:
    case = caseload.cases.get(pk)
    seen = set(case.seen if case else ())
    reasons.sort(key=lambda reason: -reason.weight)
    news = [reason for reason in reasons if not seen.issuperset(reason.marks)]
    member, summary = caseload.members[pk], caseload.summaries.get(pk)
    return Standing(member, caseload.today(pk), summary, case, caseload.findings[pk], reasons, news, goals)


@cache
def _modules() -> list[ModuleType]:
    names = (found.name for found in pkgutil.iter_modules(folder.__path__))
    return [importlib.import_module(f"{folder.__name__}.{name}") for name in names]
