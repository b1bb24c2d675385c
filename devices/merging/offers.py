"""Each device offers values for a date, and for each metric one offer wins. Offers never add up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from accounts.kinds import Kind
from devices.clocks import ONE_DAY
from devices.events import BY_HAND, DEVICE_ORDER, SYNCED
from devices.merging.minutes import pack
from devices.merging.possible import PARTS, Offer, clash, make_possible
from devices.metrics import COUNTED, DISTANCES, EATEN, NIGHT_METRICS, metric, rounded
from devices.sources import OWN, SOURCES, SPREADSHEET

TYPED = (OWN, SPREADSHEET)  # a person wrote these, so a lower number is a correction and a zero is meant
ZERO_IF_WORN = ("exercise_minutes", "nap_minutes", *DISTANCES)
MOST_OF_A_DAY = 0.8  # two devices that were both worn all day seldom differ by more
CUT_SHORT = "The steps or floors may be of only a part of this day, so averages leave them out for now."


class Origin(NamedTuple):
    source: str
    device: str


Totals = dict[date, dict[Origin, dict[str, float]]]


@dataclass(frozen=True, slots=True)
class MergedDay:
    values: dict[str, float]
    sources: Mapping[str, str]  # metric -> the name of the source that gave it
    minutes: bytes = b""  # its timed steps, if any: see `devices.merging.minutes`
    notes: Mapping[str, str] = field(default_factory=dict)  # metric -> why it is unknown, or CUT_SHORT


@dataclass(frozen=True)
class Priority:
    order: Mapping[Kind, Sequence[str]]

    def of_source(self, kind: Kind, source: str) -> tuple[int, int, str]:
        """Lower wins."""
        chosen = [OWN, *self.order.get(kind, ())]
        if source in chosen:
            return 0, chosen.index(source), source
        return (1, SOURCES[source].rank, source) if source in SOURCES else (2, 0, source)

    def of(self, kind: Kind, origin: Origin) -> tuple[tuple[int, int, str], int, str]:
        place = next(
            (i for i, start in enumerate(DEVICE_ORDER) if origin.device.startswith(start)), len(DEVICE_ORDER)
        )
        return self.of_source(kind, origin.source), place, origin.device


class Offers:
    """Daily totals, and what has been worked out from timed events."""

    def __init__(self, priority: Priority, totals: Totals) -> None:
        self.priority, self.totals = priority, totals
        self.steps: dict[date, NDArray[np.float64]] = {}  # a row for each Point
        self.shifts: dict[date, float] = {}  # minutes by which a night was longer than its clock times say
        self.notes: defaultdict[date, dict[str, str]] = defaultdict(dict)  # for use if nothing is offered
        self._timed: defaultdict[date, dict[str, Offer]] = defaultdict(dict)
        self._counts: defaultdict[tuple[date, str], list[Offer]] = defaultdict(list)  # the losers too
        self._synced: set[tuple[date, str, str]] = set()

    def add(self, day: date, name: str, value: float, source: str) -> None:
        """Of one source's offers, the first stands."""
        entry, held = metric(name), self._timed[day].get(name)
        rank = self.priority.of_source
        if name in COUNTED and entry.allows(value):
            self._counts[day, name].append((rounded(name, value), source))
        if entry.allows(value) and (not held or rank(entry.kind, source) < rank(entry.kind, held[1])):
            self._timed[day][name] = rounded(name, value), source

    def outrank_files(self, day: date, name: str, origin: Origin) -> None:
        """What a vendor's API counted beats a total in that vendor's file, which may be of half a day."""
        if origin.device.startswith(SYNCED):
            self._synced.add((day, name, origin.source))

    def best(self, day: date, name: str) -> Offer | None:
        """The winning value and its source. Within a source, its own total beats a sum of its events."""
        totals, timed = self.totals.get(day, {}), self._timed.get(day, {}).get(name)
        origins = [origin for origin in totals if name in totals[origin]]
        if len(origins) + bool(timed) < 2 and name not in COUNTED:  # as most often, there is no contest
            return (totals[origins[0]][name], origins[0].source) if origins else timed
        kind = metric(name).kind
        offers = [
            (totals[origin][name], origin.source)
            for origin in sorted(origins, key=lambda origin: self.priority.of(kind, origin))
            if origin.device.startswith((BY_HAND, SYNCED)) or (day, name, origin.source) not in self._synced
        ]
        if timed:
            offers.append(timed)

        def rank(offer: Offer) -> tuple[bool, tuple[int, int, str]]:
            value, source = offer
            only_worn = name in ZERO_IF_WORN and not value and source not in TYPED
            return only_worn, self.priority.of_source(kind, source)

        first = min(offers, key=rank, default=None)
        if first and name == EATEN and first[1] not in TYPED:  # an app may hold only a snack of the day
            return min((o for o in offers if o[0] >= MOST_OF_A_DAY * max(offers)[0]), key=rank)
        if first and name in COUNTED and self._stops_on(day, name, first[1]):
            counts = (*offers, *self._counts.get((day, name), ()))
            return min((o for o in counts if MOST_OF_A_DAY * o[0] > first[0]), key=rank, default=first)
        return first

    def _stops_on(self, day: date, name: str, source: str) -> bool:
        """An export ends in the middle of its last day. That shows when another source goes on."""
        if source in TYPED or source in (going_on := self._counting(day + ONE_DAY, name)):
            return False
        return bool(going_on) and source in self._counting(day - ONE_DAY, name)

    def _counting(self, day: date, name: str) -> set[str]:
        totals = {origin.source for origin, values in self.totals.get(day, {}).items() if values.get(name)}
        return totals | {source for _, source in self._counts.get((day, name), ())}

    def merged(self, day: date) -> MergedDay:
        merged = self._merged(day)
        if cut := [name for name in COUNTED & merged.values.keys() if self._is_cut_short(day, name, merged)]:
            names = {part for name in cut for part in (name, *PARTS.get(name, ())) if part in merged.values}
            return replace(merged, notes={**merged.notes, **dict.fromkeys(names, CUT_SHORT)})
        return merged

    def _is_cut_short(self, day: date, name: str, merged: MergedDay) -> bool:
        """A low count after which nothing counts, from a device that did not see the night either."""
        source = merged.sources[name]
        if source in TYPED or any(merged.sources.get(night) == source for night in NIGHT_METRICS):
            return False
        if any(self._counting(day + n * ONE_DAY, name) for n in (1, 2, 3)):
            return False
        before = [offer[0] for n in (1, 2) if (offer := self.best(day - n * ONE_DAY, name))]
        went_on = source in self._counting(day - ONE_DAY, name)
        return went_on and bool(before) and merged.values[name] < MOST_OF_A_DAY * fmean(before)

    def _merged(self, day: date) -> MergedDay:
        totals, timed = self.totals.get(day, {}), self._timed.get(day, {})
        if len(totals) == 1 and not timed:
            ((origin, only),) = totals.items()
            if not clash(only) and origin.source != OWN:
                return MergedDay(only, dict.fromkeys(only, origin.source))
        won = {
            name: offer
            for name in sorted(set(timed).union(*totals.values()))
            if (offer := self.best(day, name))
        }
        minutes = pack(self.steps[day], day) if day in self.steps else b""
        if self._has_times_of_a_part(day, won):
            won, minutes = {name: won[name] for name in won if name not in PARTS["steps"]}, b""
        notes = {name: note for name, note in self.notes.get(day, {}).items() if name not in won}
        notes |= make_possible(won, self._trust, day=day, shift=self.shifts.get(day))
        values, sources = {name: won[name][0] for name in won}, {name: won[name][1] for name in won}
        return MergedDay(values, sources, minutes, notes)

    def _has_times_of_a_part(self, day: date, won: Mapping[str, Offer]) -> bool:
        """Half a day's timed steps beside another source's whole would say that the evening had none."""
        if day not in self.steps or not won.keys() >= {"steps", *PARTS["steps"]}:
            return False
        parts = [won[part] for part in PARTS["steps"]]
        is_less = sum(steps for steps, _ in parts) < MOST_OF_A_DAY * won["steps"][0]
        return is_less and won["steps"][1] != parts[0][1] and self._stops_on(day, "steps", parts[0][1])

    def _trust(self, name: str, source: str) -> tuple[int, int, str]:
        return self.priority.of_source(metric(name).kind, source)
