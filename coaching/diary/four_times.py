"""A night as a member on a sleep schedule tells it: into bed, asleep, last waking, and up."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from coaching.diary.models import CheckIn
from devices.clocks import minutes_between
from devices.models.roster import next_at
from devices.selectors.schedule import night_on


@dataclass(frozen=True)
class FourTimes:
    bed: datetime
    asleep: datetime
    woke: datetime
    up: datetime

    @classmethod
    def on(cls, day: date, bed: time, asleep: time, woke: time, up: time, zone: ZoneInfo) -> "FourTimes":
        start, end = night_on(day, bed, up, zone)
        return cls(start, next_at(asleep, start), next_at(woke, start), end)

    @classmethod
    def of(cls, told: CheckIn, zone: ZoneInfo) -> "FourTimes | None":
        if not (told.bedtime and told.fell_asleep and told.wake_time and told.got_up):
            return None
        return cls.on(told.date, told.bedtime, told.fell_asleep, told.wake_time, told.got_up, zone)

    @property
    def in_order(self) -> bool:
        return self.bed <= self.asleep <= self.woke <= self.up

    @property
    def first_to_last_sleep(self) -> float:
        return max(minutes_between(self.asleep, self.woke), 0)

    def values(self, diary: Mapping[str, float]) -> dict[str, float]:
        """Asleep is time in bed, less falling asleep, waking in the night, and lying in after it."""
        return {
            **diary,
            "in_bed_minutes": minutes_between(self.bed, self.up),
            "sleep_latency_minutes": max(minutes_between(self.bed, self.asleep), 0),
            "sleep_minutes": max(self.first_to_last_sleep - diary["awake_minutes"], 0),
        }
