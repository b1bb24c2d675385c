"""A session in a member's units and words."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone

from django.template.defaultfilters import pluralize

from devices.merging.sports import sport_words
from devices.merging.workouts import Session, kilometres
from devices.metrics import CYCLING, RUNNING, WALKING
from devices.sources import source_label
from devices.units import Units, duration_text

# Foster's scale names only some of its steps.
EFFORTS = {
    1: "very easy",
    2: "easy",
    3: "moderate",
    4: "somewhat hard",
    5: "hard",
    7: "very hard",
    10: "all out",
}
SPORTS = {RUNNING: "Running", CYCLING: "Cycling", WALKING: "Walking"}
LOAD_NAMES = {"garmin": "Garmin’s load", "strava": "Strava’s Relative Effort", "whoop": "WHOOP’s strain"}


@dataclass(frozen=True)
class SessionLine:
    key: int  # its start, in seconds since 1970
    day: date
    sport: str
    clock: str
    length: str
    details: list[str]
    effort: int | None


def start_of(session: Session) -> datetime:
    return datetime.fromtimestamp(session.counted.start, timezone(timedelta(seconds=session.counted.offset)))


def sport_name(session: Session) -> str:
    words = sport_words(session.sport)
    return (words if words.isupper() and len(words) <= 4 else words.capitalize()) or "Workout"


def distance_text(metres: float, units: Units) -> str:
    return units.amount(RUNNING, metres / 1000)


def by_sport(sessions: Iterable[Session]) -> dict[str, list[Session]]:
    """A run on a trail and one on a treadmill are both running, as they are for a goal."""
    found = defaultdict[str, list[Session]](list)
    for session in sessions:
        found[SPORTS.get(session.kind) or sport_name(session)].append(session)
    return found


def sport_totals(sessions: Iterable[Session], units: Units) -> list[str]:
    """'Running, 3 sessions, 21.4 km', the longest first. It gives the time unless every distance is known."""
    totals = []
    for sport, done in by_sport(sessions).items():
        minutes, metres = sum(each.counted.minutes for each in done), 1000 * (kilometres(done) or 0)
        size = distance_text(metres, units) if metres >= 50 else duration_text(minutes)
        totals.append((minutes, f"{sport}, {len(done)} session{pluralize(len(done))}, {size}"))
    return [words for _, words in sorted(totals, reverse=True)]


def load_name(source: str) -> str:
    return LOAD_NAMES.get(source, f"{source_label(source)}’s load")


def line_of(day: date, session: Session, units: Units, *, with_heart: bool) -> SessionLine:
    start, details = start_of(session), []
    if (metres := session.fact("metres") or 0) >= 50:
        details.append(distance_text(metres, units))
    if with_heart and (rate := session.fact("heart_rate")):
        details.append(f"{rate:.0f} bpm")
    details += [
        f"{load_name(by)} {round(load, int(load < 21) or None):g}" for by, load in session.loads.items()
    ]
    effort = session.fact("effort")
    return SessionLine(
        key=session.counted.start,
        day=day,
        sport=sport_name(session),
        clock=units.amount("bedtime", start.hour * 60 + start.minute),
        length=duration_text(session.counted.minutes),
        details=details,
        effort=round(effort) if effort else None,
    )
