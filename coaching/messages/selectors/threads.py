"""Messages as a page shows them."""

from dataclasses import dataclass

from accounts.models import User
from accounts.selectors import coach_of
from coaching.advice.models import Recommendation
from coaching.messages.models import Message
from coaching.messages.selectors.conversations import Side
from coaching.worries.selectors import help_for
from coaching.worries.words import DROWSY, worry_in

LATEST = 40


@dataclass(frozen=True)
class ShownMessage:
    message: Message
    mine: bool
    about: Recommendation | None  # only one that this side may see

    @property
    def worry(self) -> str:
        return worry_in(self.message.text) if self.message.awaits_reply else ""

    @property
    def may_be_drowsy(self) -> bool:
        return self.worry == DROWSY

    @property
    def help(self) -> str:
        return help_for(self.message.text)


@dataclass(frozen=True)
class Thread:
    side: Side
    under: Recommendation | None
    coach: User | None  # None while nobody would read a new message
    lines: list[ShownMessage]
    has_earlier: bool

    @property
    def seen(self) -> int:
        return self.lines[-1].message.pk if self.lines else 0

    @property
    def has_unread(self) -> bool:
        return any(not line.mine and not line.message.read_at for line in self.lines)

    @property
    def awaits_reply(self) -> bool:
        return any(line.message.awaits_reply for line in self.lines)


def thread_of(side: Side, under: Recommendation | None = None, *, whole: bool = False) -> Thread:
    newest_first = side.messages(under).select_related("coach").reverse()
    found = list(newest_first if whole else newest_first[: LATEST + 1])
    shown = found if whole else found[:LATEST]
    named = set() if under else {message.recommendation_id for message in shown} - {None}
    titles = side.recommendations().in_bulk(named)
    lines = [
        ShownMessage(message, message.from_member == side.is_member, titles.get(message.recommendation_id))
        for message in reversed(shown)
    ]
    return Thread(side, under, side.coach or coach_of(side.member), lines, len(found) > len(shown))
