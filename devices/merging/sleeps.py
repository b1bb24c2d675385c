"""Joins one device's sessions into blocks of sleep, and gives a block its values."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from devices.events import Sleep
from devices.merging.offers import Origin
from devices.metrics import Combine, metric

FALSE_START = timedelta(minutes=10)  # a shorter session was started by mistake
TOUCHING = timedelta(minutes=2)  # some apps write each stage of a night as a session of its own
DOZE = timedelta(minutes=30)  # less sleep than this is too little for a device to find its stages
BREAK = timedelta(minutes=90)  # sessions this close are one sleep
NIGHT_BREAK = timedelta(hours=4)  # and so are these, if the member woke in the small hours
SMALL_HOURS = range(5)
LONGEST = timedelta(hours=24)


@dataclass(frozen=True)
class Block:
    origin: Origin
    fragments: list[Sleep]
    false_starts: list[Sleep]
    is_cut: bool = False  # its start is the edge of what was sent, and not when the member went to bed

    @property
    def start(self) -> datetime:
        return self.fragments[0].start

    @property
    def end(self) -> datetime:
        return self.fragments[-1].end

    @property
    def length(self) -> timedelta:
        return sum(map(_length, self.fragments), timedelta())

    def overlaps(self, other: "Block") -> bool:
        return self.start < other.end and other.start < self.end

    def total(self, name: str) -> float | None:
        """Unknown unless every fragment has it, but for dozes that are a small part of the whole."""
        lacking = [_length(fragment) for fragment in self.fragments if name not in fragment.values]
        if lacking and (max(lacking) >= DOZE or 5 * sum(lacking, timedelta()) > self.length):
            return None
        return sum(fragment.values.get(name, 0) for fragment in self.fragments)

    def night_values(self) -> dict[str, float]:
        values = {"bedtime": _clock(self.start), "wake_time": _clock(self.end)}
        for name in {name for fragment in self.fragments for name in fragment.values if metric(name).night}:
            combine = metric(name).combine
            if combine is Combine.SUM:
                value = self.total(name)
            elif combine is Combine.DERIVED:
                value = self.fragments[0].values.get(name)
            else:
                weighed = [
                    (f.values[name], _length(f).total_seconds()) for f in self.fragments if name in f.values
                ]
                value = sum(v * weight for v, weight in weighed) / sum(weight for _, weight in weighed)
            if value is not None:
                values.setdefault(name, value)
        if "awakenings" in values:
            values["awakenings"] += sum(not _touch(*pair) for pair in pairwise(self.fragments))
        if "sleep_minutes" in values and values.get("in_bed_minutes"):
            values.setdefault(
                "sleep_efficiency_pct", 100 * values["sleep_minutes"] / values["in_bed_minutes"]
            )
        return values

    def day_values(self) -> dict[str, float]:
        """Tags and steps that were filed with the sessions. Each session repeats them, so they do not add."""
        values: dict[str, float] = {}
        for session in self.fragments + self.false_starts:
            for name, value in session.values.items():
                if not metric(name).night:
                    values[name] = max(value, values.get(name, value))
        return values


def blocks(origin: Origin, sessions: list[Sleep]) -> Iterator[Block]:
    real, false_starts = _without_false_starts(sorted(sessions, key=lambda s: (s.start, s.end)))
    groups: list[list[Sleep]] = []
    for session in _without_overlaps(real):
        if groups and _continues(groups[-1], session):
            groups[-1].append(session)
        else:
            groups.append([session])
    for group in (part for whole in groups for part in _apart_from_preludes(whole)):
        yield Block(
            origin, group, [s for s in false_starts if group[0].start - BREAK <= s.start <= group[-1].end]
        )


def _without_false_starts(sessions: list[Sleep]) -> tuple[list[Sleep], list[Sleep]]:
    """A brief session is part of a sleep if it lies between two others, or is sleep that touches one."""
    real: list[Sleep] = []
    false_starts: list[Sleep] = []
    touches = [False, *(_touch(*pair) for pair in pairwise(sessions)), False]
    for session, sides in zip(sessions, pairwise(touches), strict=False):
        asleep = _asleep(session)
        brief = min(_length(session), _length(session) if asleep is None else asleep) < FALSE_START
        joined = all(sides) or (any(sides) and bool(asleep))
        (false_starts if brief and not joined else real).append(session)
    return real, false_starts


def _apart_from_preludes(group: list[Sleep]) -> Iterator[list[Sleep]]:
    """A doze or a scrap of time in bed, longer before the night than it lasted, does not set the bedtime."""
    first = 0
    for index, (session, following) in enumerate(pairwise(group), 1):
        if _touch(session, following):
            continue
        prelude, rest = group[first:index], group[index:]
        length = sum(map(_length, prelude), timedelta())
        slept, later = (sum(filter(None, map(_asleep, part)), timedelta()) for part in (prelude, rest))
        if slept >= DOZE or later <= length or following.start - session.end < (slept or min(length, DOZE)):
            break
        yield prelude
        first = index
    yield group[first:]


def _without_overlaps(sessions: list[Sleep]) -> list[Sleep]:
    """Where a device has two accounts of the same hours, the longer stands."""
    kept: list[Sleep] = []
    for session in sessions:
        shorter = min(FALSE_START, _length(session), _length(kept[-1])) if kept else FALSE_START
        if not kept or kept[-1].end - session.start < shorter:
            kept.append(session)
        elif _length(session) > _length(kept[-1]):
            kept[-1] = session
    return kept


def _touch(session: Sleep, following: Sleep) -> bool:
    return abs(following.start - session.end) <= TOUCHING


def _asleep(session: Sleep) -> timedelta | None:
    minutes = session.values.get("sleep_minutes")
    return None if minutes is None else timedelta(minutes=minutes)


def _continues(group: list[Sleep], session: Sleep) -> bool:
    woke = group[-1].end
    allowed = NIGHT_BREAK if woke.hour in SMALL_HOURS else BREAK
    return session.start - woke <= allowed and session.end - group[0].start <= LONGEST


def _length(session: Sleep) -> timedelta:
    return session.end - session.start


def _clock(moment: datetime) -> float:
    return moment.hour * 60 + moment.minute
