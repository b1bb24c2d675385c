"""A family: one kind of statement, validated once, that expands over measurements and contexts."""

from dataclasses import dataclass
from enum import Enum, auto

from devices.metrics import is_tag
from insights.catalogue.citations import citations
from insights.catalogue.contexts import Form
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.topics import topic_of


def _about(*topics: str) -> tuple[str, ...]:
    return tuple(name for name, entry in MEASUREMENTS.items() if entry.topic in topics)


ACTIVITY = _about("activity")
SLEEP_LENGTH = _about("sleep_length")
TIMING = _about("timing")
REGULARITY = _about("regularity")
SLEEP_QUALITY = _about("falling_asleep", "sleep_quality")
RECOVERY = _about("recovery")
HABITS = _about("caffeine", "alcohol", "meals", "screens", "late_exercise")
FEELINGS = tuple(sorted(_about("stress", "mood", "energy", "soreness"), key=is_tag))  # ratings first
ROOM = _about("room")

COMPARISON = "{context}, {finding} than {other_context}: {value} against {other_value}."
STEP_THEN = "{when}, {step}."


class News(Enum):
    """Which way a difference must point for the family to tell it."""

    ANY = auto()
    WORSE = auto()
    BETTER = auto()


@dataclass(frozen=True)
class Family:
    key: str
    title: str
    forms: tuple[Form, ...]
    measurements: tuple[str, ...]
    reason: str  # why it is safe to say, with the guideline that it rests on
    wording: str = COMPARISON
    action: str = STEP_THEN  # good news has none, and makes no card
    news: News = News.ANY
    strictness: float = 1.0  # a multiple of each measurement's own tolerance
    importance: float = 1.0  # how much of a coach's time it deserves, from 0 to 1
    for_own_measures: bool = False  # it takes all of the practice's own, and not its `measurements`

    @property
    def kind(self) -> str:
        return self.forms[0].kind

    @property
    def has_step(self) -> bool:
        """Its action is the measurement's own step."""
        return "{step}" in self.action

    @property
    def citations(self) -> list[str]:
        return citations(topic_of(name).key for name in self.measurements)

    @property
    def tolerances(self) -> dict[str, float]:
        """The smallest difference worth telling, by measurement, in its stored unit."""
        return {name: MEASUREMENTS[name].tolerance * self.strictness for name in self.measurements}

    def signs(self, name: str) -> tuple[int, ...]:
        """The directions of a minus b that it tells for a measurement."""
        better = MEASUREMENTS[name].better
        return {News.ANY: (-1, 1), News.WORSE: (-better,), News.BETTER: (better,)}[self.news]
