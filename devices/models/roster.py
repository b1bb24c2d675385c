import datetime as dt

from django.db import models

from accounts.models import Member

NIGHT_WORK = dt.timedelta(hours=3)  # between midnight and 05:00, which makes a shift a night shift


class Shift(models.Model):
    """A stretch of work, on the member's own clock."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="shifts", db_index=False)
    date = models.DateField()  # the waking day, so a shift from 01:00 on the 5th belongs to the 4th
    starts = models.TimeField()
    ends = models.TimeField()
    # When they mean to sleep afterwards. Without these, it is worked out from their usual sleep.
    bedtime = models.TimeField(null=True)
    wake_time = models.TimeField(null=True)

    class Meta:
        ordering = ["date"]
        constraints = [
            models.UniqueConstraint(fields=["member", "date", "starts"], name="one_shift_at_a_time")
        ]

    @property
    def start(self) -> dt.datetime:
        return dt.datetime.combine(self.date + days_into_the_night(self.starts), self.starts)

    @property
    def end(self) -> dt.datetime:
        return next_at(self.ends, self.start)

    @property
    def is_night(self) -> bool:
        midnight = dt.datetime.combine(self.date + dt.timedelta(1), dt.time())
        return min(self.end, midnight.replace(hour=5)) - max(self.start, midnight) >= NIGHT_WORK

    def overlaps(self, other: "Shift") -> bool:
        return self.start < other.end and other.start < self.end


def days_into_the_night(starts: dt.time) -> dt.timedelta:
    """People stay up for work that starts before 03:00, and get up for any later."""
    return dt.timedelta(days=int(starts.hour < 3))


def next_at(clock: dt.time, since: dt.datetime) -> dt.datetime:
    """The first time from then on that the clock shows this."""
    moment = dt.datetime.combine(since.date(), clock, since.tzinfo)
    return moment if moment >= since else moment + dt.timedelta(1)
