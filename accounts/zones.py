"""A member's time zones by date, as one `tzinfo`: a time in the past is on the clock that they had then."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

STILL_IN_BED = timedelta(minutes=30)  # some tell of a night shortly before it ends

FormerZones = Sequence[Sequence[str]]  # oldest first: a zone's name, and when they left it, as ISO text


class Move(NamedTuple):
    at: datetime
    left: ZoneInfo
    old_clock: datetime  # what each clock showed at that moment
    new_clock: datetime


class ZonesByDate(ZoneInfo):
    """Its key is the present zone. `astimezone` gives a time in the plain zone of that moment."""

    moves: list[Move]
    present: ZoneInfo
    former: FormerZones

    def fromutc(self, moment: datetime, /) -> datetime:
        utc = moment.replace(tzinfo=UTC)
        return utc.astimezone(next((move.left for move in self.moves if utc < move.at), self.present))

    def utcoffset(self, moment: datetime | None, /) -> timedelta | None:
        return self._showing(moment).utcoffset(moment)

    def dst(self, moment: datetime | None, /) -> timedelta | None:
        return self._showing(moment).dst(moment)

    def tzname(self, moment: datetime | None, /) -> str | None:
        return self._showing(moment).tzname(moment)

    def __reduce__(self) -> tuple[Any, ...]:
        return zones_by_date, (self.key, self.former)

    def _showing(self, moment: datetime | None) -> ZoneInfo:
        """The hours that a move skips or repeats are on the new clock."""
        clock = moment.replace(tzinfo=None) if moment else datetime.max
        earlier = (move.left for move in self.moves if clock < move.old_clock and clock < move.new_clock)
        return next(earlier, self.present)


def zones_by_date(present: str, former: FormerZones) -> ZoneInfo:
    if not former:
        return ZoneInfo(present)
    zones = ZonesByDate.no_cache(present)
    zones.present, zones.former, zones.moves = ZoneInfo(present), former, []
    for (name, until), (following, _) in pairwise([*former, (present, "")]):
        at, left = datetime.fromisoformat(until), ZoneInfo(name)
        old_clock, new_clock = (at.astimezone(z).replace(tzinfo=None) for z in (left, ZoneInfo(following)))
        zones.moves.append(Move(at, left, old_clock, new_clock))
    return zones


def on_one_clock(start: datetime, end: datetime) -> tuple[datetime, datetime]:
    """Two clock times of one sleep or workout, so that a move neither stretches it nor puts it in the future.

    What was over before a move stays in the zone that they left.
    """
    if not isinstance(zones := end.tzinfo, ZonesByDate) or start.tzinfo is not zones:
        return start, end
    ended = end.replace(tzinfo=None) - STILL_IN_BED
    zone = next((move.left for move in zones.moves if ended <= move.old_clock), zones.present)
    return start.replace(tzinfo=zone), end.replace(tzinfo=zone)
