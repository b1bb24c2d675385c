"""A member's time zones by date, as one `tzinfo`: a time in the past is on the clock that they had then."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

STILL_IN_BED = timedelta(minutes=30)  # some tell of a night shortly before it ends

# Oldest first, as ISO text: a zone's name, when they left it, and their last night in it, if known.
FormerZones = Sequence[Sequence[str]]


class ZoneMove(NamedTuple):
    at: datetime
    left: ZoneInfo
    old_clock: datetime  # what each clock showed at that moment
    new_clock: datetime
    last_night: date

    def came_after(self, start: datetime, end: datetime) -> bool:
        """Whether these clock times were over by then. Far west, the same times come round again."""
        known = start < self.new_clock or (start - timedelta(hours=12)).date() <= self.last_night
        return known and end - STILL_IN_BED <= self.old_clock


class ZonesByDate(ZoneInfo):
    """Its key is the present zone. `astimezone` gives a time in the plain zone of that moment."""

    moves: list[ZoneMove]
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
    return _with_moves(present, tuple(map(tuple, former))) if former else ZoneInfo(present)


@lru_cache(maxsize=1024)  # making one reads the zone's file
def _with_moves(present: str, former: FormerZones) -> ZoneInfo:
    zones = ZonesByDate.no_cache(present)
    zones.present, zones.former, zones.moves = ZoneInfo(present), former, []
    for (name, until, *night), (following, *_) in pairwise([*former, [present]]):
        at, left = datetime.fromisoformat(until), ZoneInfo(name)
        old_clock, new_clock = (at.astimezone(z).replace(tzinfo=None) for z in (left, ZoneInfo(following)))
        last_night = date.fromisoformat(night[0]) if night else date.min
        zones.moves.append(ZoneMove(at, left, old_clock, new_clock, last_night))
    return zones


def on_one_clock(start: datetime, end: datetime) -> tuple[datetime, datetime]:
    """Two clock times of one sleep or workout, so that a move neither stretches it nor puts it in the future.

    What was over before a move stays in the zone that they left.
    """
    if not isinstance(zones := end.tzinfo, ZonesByDate) or start.tzinfo is not zones:
        return start, end
    clocks = start.replace(tzinfo=None), end.replace(tzinfo=None)
    zone = next((move.left for move in zones.moves if move.came_after(*clocks)), zones.present)
    return start.replace(tzinfo=zone), end.replace(tzinfo=zone)
