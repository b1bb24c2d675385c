"""Made-up minute steps that add up to each day's steps and fall in its waking hours."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

import numpy as np

from accounts.models import Member
from cairn.demo.people import People
from devices.daytable import Floats
from devices.records import Point, Record, midnight, offset_of, series_record
from devices.selectors import counted_days, rows_of
from devices.services.imports import begin_import, store
from insights.methods.activity2vec.wear import DAY
from insights.services.routines import train_routines

DAYS, CHANGED_DAYS = 84, 16
MORNING, AFTERNOON, EVENING = 0.08, 0.5, 0.85  # a walk's place in the waking day
# By member: where their main walk tends to fall. The second one's moves to the evening.
HABITS = {
    0: (MORNING, MORNING, AFTERNOON, EVENING),
    2: (MORNING,),
    4: (AFTERNOON, EVENING),
    1: (EVENING, EVENING, MORNING),
}
CHANGED = 2
CADENCE = 108  # steps a minute


def add_routines(people: People) -> None:
    random = np.random.default_rng(1)
    for number, walks in HABITS.items():
        member = people.members[number]
        days = {row.date: row.values for row in rows_of(counted_days(member))[-DAYS:]}
        records = []
        for day, awake in _waking_minutes(days):
            changed = number == CHANGED and (max(days) - day).days < CHANGED_DAYS
            walk_at = EVENING if changed else random.choice(walks)
            steps = made_up_minutes(round(days[day]["steps"]), awake, walk_at, random)
            records.append(steps_record(member, day, steps))
        store(begin_import(member=member, name="Made-up watch export", by=member.user), records)
    train_routines()


def made_up_minutes(
    total: int, awake: np.typing.NDArray[np.int64], walk_at: float, random: np.random.Generator
) -> Floats:
    """One walk, at a share of the way through the `awake` minutes, and short bursts for the rest."""
    steps = np.zeros(DAY)
    length = min(int(total * random.uniform(0.15, 0.55) / CADENCE), len(awake) // 4)
    start = int(np.clip(random.normal(walk_at, 0.03), 0, 1) * (len(awake) - length))
    steps[awake[start : start + length]] = CADENCE + random.integers(-8, 9, length)
    bursts = random.integers(len(awake), size=20 + total // 200)[:, None] + np.arange(3)
    at = np.r_[awake[0], awake[-1], awake[np.minimum(bursts.ravel(), len(awake) - 1)]]
    return steps + np.bincount(
        at, random.multinomial(total - int(steps.sum()), random.dirichlet(np.full(len(at), 2))), DAY
    )


def steps_record(member: Member, day: date, steps: Floats, source: str = "fitbit") -> Record:
    offset = offset_of(datetime.combine(day, time(12), member.zone))
    start = midnight(day) - offset
    points = [Point(start + 60 * m, 60, float(steps[m]), offset) for m in np.flatnonzero(steps).tolist()]
    return series_record(source, "steps", "", day, points)


def _waking_minutes(days: dict[date, dict[str, float]]) -> Iterator[tuple[date, np.typing.NDArray[np.int64]]]:
    """For each day with steps, the minutes outside its own night and the one before."""
    for day, values in days.items():
        awake = np.ones(DAY, bool)
        for back in (0, 1):
            night = days.get(day - timedelta(back), {})
            bedtime, wake_time = night.get("bedtime", 23 * 60), night.get("wake_time", 7 * 60)
            start = bedtime + DAY * (bedtime < DAY / 2) - DAY * back
            awake &= ~(
                abs(np.arange(DAY) - start - (length := (wake_time - bedtime) % DAY) / 2) <= length / 2 + 5
            )
        if "steps" in values:
            yield day, np.flatnonzero(awake)
