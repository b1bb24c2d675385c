"""Joins one device's sessions into blocks of sleep, and gives a block its values."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from devices.events import Sleep
from devices.merging.offers import Origin
from devices.metrics import Combine, metric

FALSE_START = timedelta(minutes=10)  # a shorter session was started by mistake
BREAK = timedelta(minutes=90)  # sessions this close are one sleep
NIGHT_BREAK = timedelta(hours=4)  # and so are these, if the member woke in the small hours
SMALL_HOURS = range(5)
LONGEST = timedelta(hours=24)


@dataclass(frozen=True)
class Block:
    origin: Origin
    fragments: list[Sleep]
    false_starts: list[Sleep]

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
        """Unknown unless every fragment has it."""
        parts = [fragment.values[name] for fragment in self.fragments if name in fragment.values]
        return sum(parts) if len(parts) == len(self.fragments) else None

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
            values["awakenings"] += len(self.fragments) - 1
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
    real = [session for session in sessions if not _is_false_start(session)]
    false_starts = list(filter(_is_false_start, sessions))
    groups: list[list[Sleep]] = []
    for session in _without_overlaps(real):
        if groups and _continues(groups[-1], session):
            groups[-1].append(session)
        else:
            groups.append([session])
    for group in groups:
        yield Block(
            origin, group, [s for s in false_starts if group[0].start - BREAK <= s.start <= group[-1].end]
        )


def _is_false_start(session: Sleep) -> bool:
    return _length(session) < FALSE_START or session.values.get("sleep_minutes") == 0


def _without_overlaps(sessions: list[Sleep]) -> list[Sleep]:
    """Where a device has two accounts of the same hours, the longer stands."""
    kept: list[Sleep] = []
    for session in sorted(sessions, key=lambda session: session.start):
        if not kept or kept[-1].end - session.start < FALSE_START:
            kept.append(session)
        elif _length(session) > _length(kept[-1]):
            kept[-1] = session
    return kept


def _continues(group: list[Sleep], session: Sleep) -> bool:
    woke = group[-1].end
    allowed = NIGHT_BREAK if woke.hour in SMALL_HOURS else BREAK
    return session.start - woke <= allowed and session.end - group[0].start <= LONGEST


def _length(session: Sleep) -> timedelta:
    return session.end - session.start


def _clock(moment: datetime) -> float:
    return moment.hour * 60 + moment.minute
