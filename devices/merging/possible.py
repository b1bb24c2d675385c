"""The last check of a day: its values can all be true at once, whichever sources they came from.

Values are admitted one at a time, the most trusted first. One that cannot be true beside those already
admitted is worked out again where the others allow it, and is otherwise unknown. Nothing is capped.
"""

from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from devices.metrics import metric, rounded
from devices.sources import OWN
from devices.units import Units

Offer = tuple[float, str]  # a value and its source
Rank = Callable[[str, str], Any]  # of a metric's source: lower is more trusted

BED, WAKE, ASLEEP, IN_BED = "bedtime", "wake_time", "sleep_minutes", "in_bed_minutes"
DEEP, REM, AWAKE, LATENCY = "deep_minutes", "rem_minutes", "awake_minutes", "sleep_latency_minutes"
EFFICIENCY = "sleep_efficiency_pct"
NIGHT = (BED, WAKE, ASLEEP, IN_BED, DEEP, REM, AWAKE, LATENCY, EFFICIENCY)  # one source's, most trusted first
WITHIN_SLEEP = (DEEP, REM, AWAKE, LATENCY, "awakenings")
PARTS = {
    "steps": ("steps_morning", "steps_afternoon", "steps_evening"),
    "caffeine_mg": ("late_caffeine_mg",),
    "exercise_minutes": ("late_exercise_minutes",),
}
ROUNDING = 2  # parts are rounded one by one, so their sum may pass the whole by this much
EFFICIENCY_ROUNDING = 1  # percentage points
LIE_IN = 60  # minutes: a source that gives the times of the sleep itself may count time in bed around them
# The clocks go back on one of these zones' nights nearly everywhere that they change.
_CHANGING = [ZoneInfo(name) for name in ("Europe/Berlin", "America/New_York", "Australia/Sydney")]


def span_of(values: Mapping[str, float]) -> float | None:
    """Minutes on the clock from bedtime to waking."""
    return (values[WAKE] - values[BED]) % 1440 if BED in values and WAKE in values else None


def longest_shift(day: date) -> int:
    """For a night known only by its clock times: how much longer it may have been than they say."""
    if day.weekday() != 5:
        return 0
    noons = (datetime.combine(day, time(12), zone) for zone in _CHANGING)
    go_back = any((noon + timedelta(1)).timestamp() - noon.timestamp() > 86_400 for noon in noons)
    return 60 if go_back else 0


def clash(values: Mapping[str, float], shift: float = 0, lie_in: float = 0) -> tuple[str, ...]:
    """The names in the first rule that these values break. `shift` is real time less the clock's."""
    get = values.get
    stages = get(DEEP, 0) + get(REM, 0)
    asleep = get(ASLEEP, stages)
    # Some vendors count the time to fall asleep as time awake, so the two do not add up.
    waking = AWAKE if get(AWAKE, 0) >= get(LATENCY, 0) else LATENCY
    needed, sleep = asleep + get(waking, 0), (ASLEEP,) if ASLEEP in values else (DEEP, REM)
    if stages > asleep + ROUNDING:
        return ASLEEP, DEEP, REM
    if (span := span_of(values)) is not None:
        room = span + shift + ROUNDING
        if asleep > room:
            return BED, WAKE, *sleep
        if get(IN_BED, 0) > room + lie_in:
            return BED, WAKE, IN_BED
        if needed > room + lie_in:
            return BED, WAKE, *sleep, waking
    if (in_bed := get(IN_BED)) is not None:
        if asleep > in_bed + (0.5 if ASLEEP in values else ROUNDING):
            return IN_BED, *sleep
        if needed > in_bed + ROUNDING:
            return IN_BED, *sleep, waking
        stated = get(EFFICIENCY) if ASLEEP in values else None
        if stated is not None and abs(stated * in_bed - 100 * asleep) > EFFICIENCY_ROUNDING * in_bed:
            return ASLEEP, IN_BED, EFFICIENCY
    return ()


def make_possible(won: dict[str, Offer], rank: Rank, *, day: date, shift: float | None) -> dict[str, str]:
    """Mend `won`, and return a note for each value that became unknown. `shift` is None if unknown."""
    night = _Night(won, rank, longest_shift(day) if shift is None else shift)
    night.follow_the_times(shift or 0)
    night.admit()
    night.work_out_efficiency()
    return night.notes | _drop_parts_over_their_whole(won)


def _drop_parts_over_their_whole(won: dict[str, Offer]) -> dict[str, str]:
    notes: dict[str, str] = {}
    for whole in PARTS.keys() & won.keys():
        lesser = [part for part in PARTS[whole] if part in won and won[part][1] != won[whole][1]]
        if sum(won[part][0] for part in lesser) > won[whole][0] + ROUNDING:
            notes |= {part: _note(part, won.pop(part)[0], [whole]) for part in lesser}
    return notes


class _Night:
    def __init__(self, won: dict[str, Offer], rank: Rank, shift: float) -> None:
        self._won, self._shift = won, shift
        self._trust = {name: rank(name, won[name][1]) for name in (*NIGHT, *WITHIN_SLEEP) if name in won}
        self._efficiency = won.get(EFFICIENCY)
        self._reworked = False
        self.notes: dict[str, str] = {}

    def follow_the_times(self, shift: float) -> None:
        """Time in bed is the whole span if the member gave a time, or if a source left waking out of it."""
        won, values = self._won, {name: self._won[name][0] for name in self._trust}
        if IN_BED not in won or not (span := span_of(values)):
            return
        span += shift
        sources = {won[BED][1], won[WAKE][1]}
        if OWN in sources:
            source = OWN
            stale = won[IN_BED][1] != OWN or values[IN_BED] > span + ROUNDING
        else:
            source = won[IN_BED][1]
            needed = values.get(ASLEEP, 0) + values.get(AWAKE, 0) - ROUNDING
            together = all(name in won and won[name][1] == source for name in (BED, WAKE, ASLEEP, AWAKE))
            stale = together and values[IN_BED] < needed <= span
        if stale and span > 0 and abs(span - values[IN_BED]) > ROUNDING:
            won[IN_BED], self._reworked = (rounded(IN_BED, span), source), True
            self._trust[IN_BED] = min(self._trust[BED], self._trust[WAKE])

    def admit(self) -> None:
        won, trust = self._won, self._trust
        lengths = (name for name in (IN_BED, ASLEEP) if name in won)
        times = {won[name][1] for name in (BED, WAKE) if name in won}
        one_account = OWN not in times and all(times == {won[name][1]} for name in lengths)
        kept: dict[str, float] = {}
        for name in sorted((name for name in NIGHT if name in won), key=trust.__getitem__):
            if names := clash(kept | {name: won[name][0]}, self._shift, LIE_IN if one_account else 0):
                self._drop(name, [other for other in names if other in kept])
            else:
                kept[name] = won[name][0]
        if ASLEEP in self.notes and trust[ASLEEP] > min(trust[name] for name in kept or trust):
            # The rest of that source's account is of the same wrong night.
            for name in WITHIN_SLEEP:
                if name in won and trust[name] == trust[ASLEEP]:
                    self._drop(name, [])
        for name, other in ((WAKE, BED), (REM, DEEP)):  # either of the two may be the wrong one
            if name in self.notes and other in won and trust[other] == trust[name]:
                self._drop(other, [])

    def work_out_efficiency(self) -> None:
        if not self._efficiency:
            return
        won, trust = self._won, self._trust
        lost = not self.notes.keys().isdisjoint((ASLEEP, IN_BED, EFFICIENCY))
        corrected = any(name in won and won[name][1] == OWN for name in (ASLEEP, IN_BED))
        is_best = all(trust[EFFICIENCY] < trust[name] for name in (ASLEEP, IN_BED) if name in self.notes)
        stands = self._efficiency[1] == OWN or (is_best and not corrected and not self._reworked)
        if EFFICIENCY in won and stands:
            return
        if ASLEEP in won and IN_BED in won and 0 < won[IN_BED][0] >= won[ASLEEP][0]:
            source = won[min((ASLEEP, IN_BED), key=trust.__getitem__)][1]
            won[EFFICIENCY] = rounded(EFFICIENCY, 100 * won[ASLEEP][0] / won[IN_BED][0]), source
            self.notes.pop(EFFICIENCY, None)
        elif EFFICIENCY in won and (lost or corrected):
            self._drop(EFFICIENCY, [])

    def _drop(self, name: str, beside: list[str]) -> None:
        self.notes[name] = _note(name, self._won.pop(name)[0], beside)


def _note(name: str, value: float, beside: list[str]) -> str:
    """It quotes no other value, and no clock time, which each viewer writes in their own way."""
    what = "What was recorded" if name in (BED, WAKE) else f"The recorded {Units().amount(name, value)}"
    if not beside:
        return f"{what} does not fit the rest of this night."
    labels = [metric(other).label.lower().replace("rem ", "REM ") for other in beside]
    listed = " and ".join(filter(None, (", ".join(labels[:-1]), labels[-1])))
    return f"{what} does not fit the {listed}."
