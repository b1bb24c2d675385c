"""Who may read which messages.

A member reads all of their own. A coach reads what passed between the member and themselves, and only while
they coach that member with consent: a former coach reads nothing, and a new one starts on an empty page.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet

from accounts.models import Member, User
from accounts.reads import read, read_standing
from accounts.selectors import coached_by, of_coach, within_consent
from coaching.advice.gate import released_to
from coaching.advice.models import Recommendation
from coaching.messages.models import Message, ReplyHours

REPLY_HOURS = "Within two working days"


@dataclass(frozen=True)
class Side:
    """One end of a member's conversation: the member's own, or with `coach` that coach's."""

    member: Member
    coach: User | None = None

    @classmethod
    def of(cls, member: Member, viewer: User) -> "Side":
        return cls(member, None if member.user_id == viewer.pk else viewer)

    @property
    def is_member(self) -> bool:
        return self.coach is None

    def messages(self, under: Recommendation | None = None) -> QuerySet[Message]:
        mine = (messages_of(self.coach) if self.coach else Message.objects).filter(member=self.member)
        return mine.filter(recommendation=under) if under else mine

    def unread(self, under: Recommendation | None = None) -> QuerySet[Message]:
        return self.messages(under).filter(from_member=not self.is_member, read_at=None)

    def recommendations(self) -> QuerySet[Recommendation]:
        """Those that this side may see named, and write under."""
        released = released_to(self.member)
        return within_consent(released) if self.coach else released


@dataclass(frozen=True)
class InboxRow:
    latest: Message
    unread: int
    waiting_since: datetime | None


def messages_of(coach: User) -> QuerySet[Message]:
    return of_coach(coach, Message.objects.filter(coach=coach))


def unanswered(coach: User) -> QuerySet[Message, Any]:
    """Pairs of a member's id and `since` when they have awaited a reply. The longest wait is first."""
    waiting = messages_of(coach).filter(awaits_reply=True)
    return waiting.values_list("member").annotate(since=Min("sent_at")).order_by("since")


def unread_for_coach(coach: User) -> int:
    return len(_unread_by_coach(coach))


@read
def _unread_by_coach(coach: User) -> QuerySet[Message, int]:
    return messages_of(coach).filter(from_member=True, read_at=None).order_by().values_list("pk", flat=True)


def unread_for_member(member: Member) -> int:
    return len(_unread_by_member(member))


@read_standing
def _unread_by_member(member: Member) -> QuerySet[Message, int]:
    return Side(member).unread().order_by().values_list("pk", flat=True)


def conversations(coach: User) -> QuerySet[Message, Any]:
    """For `inbox_rows`. Whoever has waited longest comes first, and then the latest conversations."""
    counted = (
        messages_of(coach)
        .values("member")
        .annotate(
            last=Max("pk"),
            unread=Count("pk", filter=Q(from_member=True, read_at=None)),
            since=Min("sent_at", filter=Q(awaits_reply=True)),
        )
    )
    return counted.order_by(F("since").asc(nulls_last=True), "-last")


def inbox_rows(some: Sequence[dict[str, Any]]) -> list[InboxRow]:
    latest = Message.objects.select_related("member").in_bulk([row["last"] for row in some])
    return [
        InboxRow(latest[row["last"]], row["unread"], row["since"]) for row in some if row["last"] in latest
    ]


def never_written(coach: User) -> QuerySet[Member]:
    return coached_by(coach).exclude(Exists(Message.objects.filter(coach=coach, member=OuterRef("pk"))))


def reply_hours(coach: User) -> str:
    return ReplyHours.objects.filter(coach=coach).values_list("text", flat=True).first() or REPLY_HOURS
