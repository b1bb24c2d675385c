"""What a plan is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta, tzinfo

from devices.daytable import DayTable
from insights.catalogue.levers import Lever
from insights.drafts import Json
from insights.facts import EffectFacts

# Chosen by judgement.
FRESH = timedelta(hours=1)  # an older count may have grown since, without Cairn knowing
BEFORE_WORK = timedelta(minutes=90)  # to wash, eat and travel
AFTER_WORK = timedelta(minutes=30)
AWAKE = timedelta(hours=16)


@dataclass(frozen=True)
class Advice:
    """One approved recommendation. With no lever, it is the coach's words and nothing more."""

    id: int
    topic: str
    lever: Lever | None = None
    target: float = 0
    outcome: str = ""
    # The facts and evidence of the rule that it rests on, if any.
    facts: EffectFacts | None = None
    evidence: Json = field(default_factory=dict)
    tested: bool = False  # the facts are an experiment's instead
    night_work: str = ""  # the key of general advice that is timed from the roster


@dataclass(frozen=True)
class Situation:
    """The live context. Moments are in UTC, so that a change of the clocks does not bend the arithmetic."""

    now: datetime
    bed: datetime
    days: DayTable  # the week before today, and today as its last row
    values: Mapping[str, float]  # today so far: at least this much, and unknown where missing
    last: Mapping[str, datetime]  # when the member last had a coffee, a meal and so on, today
    as_of: Mapping[str, datetime]  # when each metric last had data
    rostered: bool = False  # a shift has moved tonight's sleep
    zone: tzinfo = UTC  # the member's, for a target that is a time of day
    shifts: Sequence[tuple[datetime, datetime]] = ()  # from start to end, in order
    night_shift: tuple[datetime, datetime] | None = None  # tonight's
    after_nights: bool = False  # last night's shift was the last of a run

    def before_bed(self, minutes: float) -> datetime:
        return self.bed - timedelta(minutes=minutes)

    @property
    def midnight(self) -> datetime:
        """The end of the calendar day on which they got up, however late their bed is."""
        got_up = (self.bed - AWAKE).astimezone(self.zone)
        return datetime.combine(got_up.date() + timedelta(1), time(), self.zone).astimezone(UTC)

    def free_time(self, until: datetime) -> list[tuple[datetime, datetime]]:
        """The stretches from now until then that no shift takes."""
        free, since = [], self.now
        for start, end in self.shifts:
            free.append((since, min(start.astimezone(UTC) - BEFORE_WORK, until)))
            since = max(since, end.astimezone(UTC) + AFTER_WORK)
        return [(first, last) for first, last in (*free, (since, until)) if first < last]

    def is_fresh(self, name: str) -> bool:
        return name in self.values and name in self.as_of and self.now - self.as_of[name] <= FRESH
