"""When a change of days is news for mining. A phone may push every five minutes, and most of it is not."""

from collections.abc import Mapping, Set
from datetime import date, datetime, timedelta

import numpy as np
from django.utils import timezone

from accounts.models import Member
from devices.clocks import ONE_DAY, clock_of
from devices.merging import MergedDay
from devices.merging.minutes import MINUTES, unpack
from devices.metrics import CONTRACEPTION, PERIOD

SETTLING = 45  # minutes after waking in which a device may add to the night, and steps bear on its bedtime
NOTHING = MergedDay({}, {})

MergedDays = Mapping[date, MergedDay]


def news_at(member: Member, finished: date, before: MergedDays, after: MergedDays) -> datetime | None:
    """When to mine: now, once last night has settled, or None if the end of today is soon enough."""
    now, today = timezone.now(), finished + ONE_DAY
    pairs = {day: (before.get(day, NOTHING), after.get(day, NOTHING)) for day in {*before, *after}}
    changed = {day: _changed(*pair) for day, pair in pairs.items() if pair[0] != pair[1]}
    # A period that begins today gives the days before it their phases.
    if any(day < finished or names & {PERIOD, CONTRACEPTION} for day, names in changed.items()):
        return now
    night = after.get(finished, NOTHING)
    if (wake := night.values.get("wake_time")) is None:
        return now if finished in changed else None
    if finished not in changed:
        if "bedtime" in night.values or today not in changed:
            return None
        old, new = (_steps(day)[: round(wake) % MINUTES + SETTLING] for day in pairs[today])
        if np.array_equal(old, new):
            return None
    wait = timedelta(minutes=SETTLING)
    woke = datetime.combine(today, clock_of(wake), member.zone)
    givers = {night.sources.get(name) for name in changed.get(finished, ())}
    givers |= {by for name, by in pairs[finished][0].sources.items() if name in changed.get(finished, ())}
    # What a person types, imports or undoes never waits.
    if abs(now - woke) < wait and givers <= set(member.connections.values_list("source", flat=True)):
        return woke + wait
    return now


def _changed(old: MergedDay, new: MergedDay) -> Set[str]:
    if old is NOTHING:
        return new.values.keys()
    return {
        name
        for name, _ in (old.values.items() ^ new.values.items()) | (old.sources.items() ^ new.sources.items())
    }


def _steps(day: MergedDay) -> np.typing.NDArray[np.float64]:
    return unpack(day.minutes) if day.minutes else np.zeros(MINUTES)
