"""Counts each workout once, however many devices recorded it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import inf
from typing import NamedTuple

from accounts.kinds import Kind
from devices.events import RATING, Workout
from devices.merging.offers import Origin, Priority
from devices.merging.sports import MIXED, kind_of_sport
from devices.merging.waking import HOUR, WakingDays
from devices.metrics import CYCLING, DISTANCES, RUNNING, WALKING
from devices.records import offset_of
from devices.sources import OWN

SAME = 0.5  # a workout with this share of its time already counted is another record of the same one

FASTEST = {RUNNING: 30, CYCLING: 80, WALKING: 15}  # km/h. Any faster, and it was left on in a car


class Effort(NamedTuple):
    start: int
    end: int
    offset: int
    minutes: float
    source: str


@dataclass(frozen=True)
class Session:
    """One workout, with all that is known of it."""

    counted: Effort
    records: list[tuple[str, Workout]]  # by source: the member's rating, the one that counts, then its copies

    @property
    def sport(self) -> str:
        return next((workout.sport for _, workout in self.records if workout.sport), "")

    @property
    def kind(self) -> str:
        """As `kind_of_sport`, by the best record that names its sport."""
        has_distance = bool(self.fact("metres"))
        return next(filter(None, (kind_of_sport(each.sport, has_distance) for _, each in self.records)), "")

    def fact(self, name: str) -> float | None:
        return next((workout.facts[name] for _, workout in self.records if name in workout.facts), None)

    @property
    def loads(self) -> dict[str, float]:
        """By source, as each has a scale of its own."""
        return {source: workout.load for source, workout in self.records[::-1] if workout.load is not None}


def sessions_by_day(
    workouts: dict[Origin, list[Workout]], priority: Priority, waking: WakingDays
) -> dict[date, list[Session]]:
    """Each date's workouts, the best source's first."""
    done = {origin: found for origin, found in workouts.items() if not origin.device.startswith(RATING)}
    days = _counted_by_day(done, priority, waking)
    sessions = [session for of_day in days.values() for session in of_day]
    counted = {id(session.records[0][1]) for session in sessions}
    for origin in sorted(workouts, key=lambda origin: priority.of(Kind.ACTIVITY, origin)):
        for workout in workouts[origin]:
            if id(workout) not in counted and origin in done and (same := _same_as(workout, sessions)):
                same.records.append((origin.source, workout))
    ratings = [rating for origin in workouts.keys() - done.keys() for rating in workouts[origin]]
    # Of two ratings that fit one session, the closer fit is put first last.
    fitting = [(rating, same) for rating in ratings if (same := _same_as(rating, sessions))]
    for rating, same in sorted(fitting, key=lambda pair: (_likeness(*pair), pair[0].start)):
        same.records.insert(0, (OWN, rating))
    return days


def kilometres(sessions: Sequence[Session]) -> float | None:
    """Of one sport's sessions, the best first. Unknown unless each has a distance that can be right."""
    total, better = 0.0, list[Effort]()
    for session in sessions:
        effort, far = session.counted, (session.fact("metres") or 0) / 1000
        seconds = effort.end - effort.start
        if not far or far > FASTEST.get(session.kind, inf) * seconds / HOUR:
            return None
        total += far * (1 - _covered(effort, better) / seconds)  # a second device may have had a part of it
        better.append(effort)
    return total


def distances(sessions: Sequence[Session]) -> dict[str, tuple[float, str]]:
    """A day's known distances, each with its source. A sport is 0 only if every session was of another."""
    found, are_all_named = {}, all(each.kind not in ("", MIXED) for each in sessions)
    for name in DISTANCES:
        done = [each for each in sessions if each.kind == name]
        if (done or are_all_named) and (far := kilometres(done)) is not None:
            found[name] = far, (done or sessions)[0].counted.source
    return found


def _likeness(workout: Workout, session: Session) -> float:
    """The time that they share, as a part of the longer."""
    one, other = _effort(workout, ""), session.counted
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared / max(one.end - one.start, other.end - other.start)


def _same_as(workout: Workout, sessions: list[Session]) -> Session | None:
    """A record of only a part of a session would give it the wrong distance. A rating fits any part."""
    start = workout.start.timestamp()
    near = [session for session in sessions if abs(session.counted.start - start) < 24 * HOUR]
    best = max(near, key=lambda session: _likeness(workout, session), default=None)
    least = 0 if workout.device.startswith(RATING) else SAME
    return best if best and _likeness(workout, best) > least else None


def _counted_by_day(
    workouts: dict[Origin, list[Workout]], priority: Priority, waking: WakingDays
) -> dict[date, list[Session]]:
    better: list[Effort] = []
    days: defaultdict[date, list[Session]] = defaultdict(list)
    workouts = _logged_once(workouts)
    for origin in sorted(workouts, key=lambda origin: priority.of(Kind.ACTIVITY, origin)):
        for workout in sorted(workouts[origin], key=lambda workout: (-workout.minutes, workout.start)):
            effort = _effort(workout, origin.source)
            share = _covered(effort, better) / (effort.end - effort.start)
            better.append(effort)
            if share < SAME:
                day = waking.date_of(effort.start, effort.offset, day_starts=0)
                counted = effort._replace(minutes=effort.minutes * (1 - share))
                days[day].append(Session(counted, [(origin.source, workout)]))
    return days


def _logged_once(workouts: dict[Origin, list[Workout]]) -> dict[Origin, list[Workout]]:
    """The time of a workout logged by hand is rough. If it overlaps a device's at all, the longer counts."""
    logged = [workout for origin in workouts if origin.source == OWN for workout in workouts[origin]]
    recorded = [workout for origin in workouts if origin.source != OWN for workout in workouts[origin]]

    def gives_way(workout: Workout, own: bool) -> bool:
        mine = _effort(workout, "")
        return any(
            (other.minutes, not own) > (workout.minutes, own) and _covered(mine, [_effort(other, "")])
            for other in (recorded if own else logged)
        )

    return {
        origin: [workout for workout in found if not gives_way(workout, origin.source == OWN)]
        for origin, found in workouts.items()
    }


def _effort(workout: Workout, source: str) -> Effort:
    start, active = int(workout.start.timestamp()), max(round(workout.minutes * 60), 1)
    elapsed = int(workout.end.timestamp()) - start
    # A timer that was left running says nothing of when the effort ended.
    length = elapsed if active <= elapsed <= min(2 * active + HOUR, 24 * HOUR) else active
    return Effort(start, start + length, offset_of(workout.start), workout.minutes, source)


def _covered(effort: Effort, others: list[Effort]) -> int:
    seconds, reached = 0, effort.start
    for other in sorted(other for other in others if other.start < effort.end and other.end > effort.start):
        end = min(other.end, effort.end)
        seconds += max(0, end - max(other.start, reached))
        reached = max(reached, end)
    return seconds
