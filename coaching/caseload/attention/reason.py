from dataclasses import dataclass
from datetime import date, datetime
from enum import IntEnum

from accounts.models import Member, User
from coaching.caseload.models import Case
from coaching.caseload.selectors.summaries import Shared
from coaching.review.selectors.triage import TriagedFinding


class Weight(IntEnum):
    """How far up the list a reason puts a member."""

    WARNING_SIGN = 100
    DOCTOR = 80
    WAITING_FOR_ME = 60
    UNUSUAL = 50
    DUE = 40
    QUIET = 20
    ROUTINE = 10


@dataclass(frozen=True)
class Reason:
    member_id: int
    weight: Weight
    text: str  # a plain sentence for the coach
    # Name what happened, without spaces. Once seen, the reason is news again only if it gains a mark.
    marks: tuple[str, ...]
    path: str = ""  # where to act on it, if not on the member's page

    @property
    def medical(self) -> bool:
        return self.weight >= Weight.DOCTOR


@dataclass(frozen=True)
class Caseload:
    """The members to find reasons for, and what is already loaded about each, by their id."""

    coach: User
    now: datetime
    members: dict[int, Member]
    summaries: dict[int, Shared]  # missing until the sweep has made one
    cases: dict[int, Case]
    findings: dict[int, list[TriagedFinding]]

    def today(self, member_id: int) -> date:
        return self.now.astimezone(self.members[member_id].zone).date()
