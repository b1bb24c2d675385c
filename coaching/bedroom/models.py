from django.db import models

from accounts.leases import Leased
from accounts.models import Member
from devices.models.home import Home


class Appliance(models.TextChoices):
    THERMOSTAT = "thermostat"
    HUMIDIFIER = "humidifier", "Humidifier or dehumidifier"
    LIGHT = "light"
    SPEAKER = "speaker"


class OptIn(models.Model):
    """The member lets their plan work one device."""

    home = models.ForeignKey(Home, on_delete=models.CASCADE, related_name="opt_ins", db_index=False)
    appliance = models.CharField(max_length=10, choices=Appliance)
    entity = models.CharField(max_length=255)
    name = models.CharField(max_length=100)
    limit = models.FloatField()  # the lowest °C or % humidity; or the brightness or volume, in %
    sound = models.CharField(max_length=500, blank=True)  # what a speaker plays

    class Meta:
        constraints = [models.UniqueConstraint(fields=["home", "appliance"], name="one_opt_in")]


class Command(Leased):
    """One device on one night: the work that is owed, and the member's log of it."""

    class Stage(models.TextChoices):
        SEND = "send"
        CHECK = "check"
        UNDO = "undo"
        CHECK_UNDO = "check_undo"
        OVER = "over"

    class Outcome(models.TextChoices):
        UNDER_WAY = "under_way", "Under way"
        DONE = "done", "Done"
        PARTLY = "partly", "Partly done"
        LEFT = "left", "Left alone"
        DROPPED = "dropped", "Dropped"
        FAILED = "failed", "Not carried out"
        UNSURE = "unsure", "Not confirmed"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="commands", db_index=False)
    home = models.ForeignKey(Home, on_delete=models.SET_NULL, null=True, related_name="+")
    date = models.DateField()  # the waking day before the night
    appliance = models.CharField(max_length=10, choices=Appliance)
    entity = models.CharField(max_length=255)
    name = models.CharField(max_length=100)
    due_at = models.DateTimeField()
    undo_at = models.DateTimeField()
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.SEND, db_index=True)
    sent_at = models.DateTimeField(null=True)  # of the command, and then of its undoing
    before = models.JSONField(default=dict)  # the device's setting as Cairn found it
    after = models.JSONField(default=dict)  # as it was asked for, and then as it was read back
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.UNDER_WAY)
    evening = models.TextField(blank=True)  # what happened, in plain words
    morning = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "date", "appliance"], name="one_command")]
