from django.db import models

from accounts.kinds import Kind
from accounts.models import Member

LONGEST_NOTE = 1000  # characters
NOTE_KINDS = Kind.SLEEP | Kind.HABITS  # a note may be about anything that the check-in asks


def usual_habits() -> list[str]:
    return ["caffeine_mg", "alcohol_drinks"]


def usual_measures() -> list[str]:
    return ["energy"]


class CheckIn(models.Model):
    """What a member said, the morning after, about a day and its night. Days get it as events."""

    DOWNLOADED = (
        "date bedtime wake_time rating recalled corrected diary habits complete measures note saved_at"
        " fell_asleep got_up drowsy_driving"
    )

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="check_ins", db_index=False)
    date = models.DateField()
    # Both or neither: a check-in can leave out the night.
    bedtime = models.TimeField(null=True)
    wake_time = models.TimeField(null=True)
    # Likewise. With them, `bedtime` is getting into bed, and `wake_time` the last waking.
    fell_asleep = models.TimeField(null=True)
    got_up = models.TimeField(null=True)
    drowsy_driving = models.BooleanField(default=False)
    rating = models.PositiveSmallIntegerField(null=True)
    recalled = models.BooleanField()  # no device had measured the night, so this account stands in for one
    corrected = models.JSONField(default=list)  # which of the two times overrule a device
    diary = models.JSONField(default=dict)  # by metric: time to fall asleep, awakenings, time awake
    # The confirmed habits. The day's total is this or what was logged, whichever is more.
    habits = models.JSONField(default=dict)
    complete = models.BooleanField(default=False)  # "That was all", which also covers entries that come later
    measures = models.JSONField(default=dict)  # by metric, of the morning after `date`
    note = models.TextField(default="")
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "date"], name="one_check_in")]


class CheckInSettings(models.Model):
    member = models.OneToOneField(
        Member, primary_key=True, on_delete=models.CASCADE, related_name="check_in_settings"
    )
    night = models.BooleanField(null=True)  # ask about it. Until they choose, their data decides.
    habits = models.JSONField(default=usual_habits)  # asked about each morning
    measures = models.JSONField(default=usual_measures)
    remind = models.BooleanField(default=False)
    look_at = models.DateTimeField(null=True)  # until then, the sweep need not ask if a reminder is due
