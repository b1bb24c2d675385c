"""When the member went to bed and woke, which gives timed events their date and their distance from bed."""

from datetime import date, datetime, timedelta

from devices.clocks import ONE_DAY
from devices.merging.offers import Offers
from devices.merging.sleeps import Block
from devices.records import DAY, date_at, midnight, offset_of

HOUR = 3600
USUAL_NIGHT = (23 * HOUR, 31 * HOUR)  # after the date's midnight, where no night is known


class WakingDays:
    """Moments are seconds since 1970 in UTC. `offset` places a bedtime that is only a clock time."""

    def __init__(self, nights: dict[date, list[Block]], offers: Offers) -> None:
        self._nights, self._offers = nights, offers
        self._known: dict[tuple[date, str, int], int | None] = {}

    def bed(self, day: date, offset: int) -> int | None:
        return self._moment(day, "bedtime", offset)

    def woke(self, day: date, offset: int) -> int | None:
        """The end of the night that follows `day`."""
        return self._moment(day, "wake_time", offset)

    def date_of(self, at: int, offset: int, *, day_starts: int) -> date:
        """What happens after midnight but before bed belongs to the day before."""
        day = date_at(at + offset)
        bed = self.bed(day - ONE_DAY, offset)
        if bed is None:
            return date_at(at + offset - day_starts)
        return day - ONE_DAY if at < bed else day

    def date_of_moment(self, moment: datetime, *, day_starts: int) -> date:
        return self.date_of(int(moment.timestamp()), offset_of(moment), day_starts=day_starts)

    def night_of(self, at: int, offset: int) -> date | None:
        today = date_at(at + offset)
        for day in (today - ONE_DAY, today):
            start, end = self.bed(day, offset), self.woke(day, offset)
            if start is None or end is None:
                start, end = (midnight(day) - offset + seconds for seconds in USUAL_NIGHT)
            if start <= at <= end:
                return day
        return None

    def _moment(self, day: date, name: str, offset: int) -> int | None:
        if (day, name, offset) not in self._known:
            best = self._offers.best(day, name)
            self._known[day, name, offset] = self._place(day, name, int(best[0]), offset) if best else None
        return self._known[day, name, offset]

    def _place(self, day: date, name: str, clock: int, offset: int) -> int:
        """The winning clock time may be a correction, so place it nearest to what was recorded."""
        if day in self._nights:
            night = self._nights[day][0]
            near = night.start if name == "bedtime" else night.end
            shift = (clock - near.hour * 60 - near.minute + 720) % 1440 - 720
            return int((near + timedelta(minutes=shift)).timestamp())
        earliest = midnight(day) - offset + 12 * HOUR
        if name == "wake_time":
            earliest = self.bed(day, offset) or earliest + 12 * HOUR
        return earliest + (clock * 60 - offset - earliest) % DAY
