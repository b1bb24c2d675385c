from django.db import models

from accounts.leases import Leased
from accounts.models import Member, User


class Ledger(models.Model):
    """A member's Days are owed a rebuild while `days_version` is behind `events_version`."""

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE, related_name="ledger")
    events_version = models.PositiveBigIntegerField(default=0)
    days_version = models.PositiveBigIntegerField(default=0)
    merge_version = models.PositiveSmallIntegerField(default=0)  # the `MERGE_VERSION` that they follow
    finished_until = models.DateField(null=True)  # the last date whose end has been passed on to mining
    settles_at = models.DateTimeField(null=True)  # last night has changed, and is passed on then
    source_order = models.JSONField(default=dict)  # the name of a Kind -> source names, best first
    tag_measures = models.JSONField(default=dict)  # a tag -> the practice's measure that it has become

    @property
    def is_one_behind(self) -> bool:
        return self.events_version == self.days_version + 1


class Import(Leased):
    """One upload, command or correction. Its events count only while it is DONE."""

    class State(models.TextChoices):
        READING = "reading"
        ASKING = "asking", "Needs an answer"
        DONE = "done"
        FAILED = "failed"
        UNDONE = "undone"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="imports")
    by = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    name = models.CharField(max_length=200)
    # The log and each connection hang their events on an import too, but have pages of their own.
    listed = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=10, choices=State, default=State.READING, db_index=True)
    folder = models.CharField(max_length=32, blank=True)  # holds the uploaded files until they are read
    sending = models.CharField(max_length=64, blank=True)  # the same if one page sends the same files again
    progress = models.FloatField(default=0)
    answers = models.JSONField(default=dict)
    confirmed = models.BooleanField(default=False)  # the user has seen which columns are left out
    outcome = models.JSONField(default=dict)  # what came in, or the question, or the error
    position = models.PositiveBigIntegerField(null=True)  # the ledger's version that it made; later ones win
    # Ids of earlier events that it also held. They pass to it if their own import is undone.
    repeats = models.JSONField(default=list)
    may_be_misread = models.BooleanField(default=False)  # by an earlier release: `devices.merging.misread`

    class Meta:
        ordering = ["-pk"]

    @property
    def can_undo(self) -> bool:
        """One that only repeated another has nothing to undo, until that one's events pass to it."""
        done = self.state == self.State.DONE and self.position is not None
        return done and (self.outcome.get("new") != 0 or self.events.exists())


class Event(models.Model):
    """One version of a `devices.records.Record`."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="events", db_index=False)
    batch = models.ForeignKey(Import, on_delete=models.CASCADE, related_name="events")
    source = models.CharField(max_length=32)
    key = models.CharField(max_length=200)
    date = models.DateField()
    data = models.TextField()
    replaced_by = models.PositiveBigIntegerField(null=True)  # the import that read it better, until undone

    class Meta:
        indexes = [models.Index(fields=["member", "date"])]


class Day(models.Model):
    """A waking day and the night that follows it. Its maps are keyed by metric name."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="days", db_index=False)
    date = models.DateField()
    values = models.JSONField()
    sources = models.JSONField()
    notes = models.JSONField(db_default={})  # why a value that was recorded is unknown

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "date"], name="one_day")]


class Minutes(models.Model):
    """A Day's steps minute by minute, where a device timed them. It is rebuilt with the Day."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="minutes", db_index=False)
    date = models.DateField()
    steps = models.BinaryField()  # see `devices.merging.minutes`

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "date"], name="one_day_of_minutes")]


class Exclusion(models.Model):
    """A day that the member has taken out of findings, charts and exports."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="exclusions", db_index=False)
    date = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "date"], name="one_exclusion")]
