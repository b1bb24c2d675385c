from datetime import date, time

from django.db import models

from accounts.models import Member, User
from devices.clocks import minutes_of

SHORTEST = 5 * 60 + 30  # minutes in bed: the floor that sleep restriction keeps to


def minutes_from(bedtime: time, rise_time: time) -> int:
    return (minutes_of(rise_time) - minutes_of(bedtime)) % 1440


class SleepSchedule(models.Model):
    """Bed and rising times that a coach set, for a run of nights. A change of times is a new row."""

    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"  # by a report of drowsy driving, until the coach sets times again or ends it
        CHANGED = "changed", "Replaced by new times"
        ENDED = "ended", "Ended by the coach"
        STOPPED = "stopped", "Stopped by the member"
        UNSHARED = "unshared", "Ended when sleep was no longer shared with the coach who set it"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="sleep_schedules")
    coach = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    bedtime = models.TimeField()  # the earliest
    rise_time = models.TimeField()
    first = models.DateField()
    last = models.DateField(null=True)  # before `first` where it never had a night
    state = models.CharField(max_length=8, choices=State, default=State.RUNNING)
    diary_first = models.BooleanField(default=True)  # the latest row's holds for all their four-time nights
    drowsy_at = models.DateTimeField(null=True)  # the latest report of drowsy driving

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["member"], condition=models.Q(state__in=["running", "paused"]), name="one_schedule"
            )
        ]

    @property
    def minutes(self) -> int:
        return minutes_from(self.bedtime, self.rise_time)

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def is_paused(self) -> bool:
        return self.state == self.State.PAUSED

    def covers(self, day: date) -> bool:
        return self.first <= day <= (self.last or date.max)


OPEN = (SleepSchedule.State.RUNNING, SleepSchedule.State.PAUSED)
