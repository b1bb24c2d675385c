from datetime import date

from django.db import models
from django.utils import timezone

from accounts.leases import Leased
from accounts.models import Member, User
from devices.models.days import Import


class Key(models.Model):
    """A key to the API. Only its hash is kept, and deleting the row revokes it."""

    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # so that its owner can tell their tokens apart
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True)
    expires_on = models.DateField(null=True)  # the last day on which it works, on its owner's clock

    class Meta:
        abstract = True
        ordering = ["pk"]

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=timezone.get_default_timezone())

    @property
    def expired(self) -> bool:
        return self.expires_on is not None and self.expires_on < self.today


class Token(Key):
    class Scope(models.TextChoices):
        READ = "read", "Reads your data"
        WRITE = "write", "Reads and changes your data"
        PUSH = "push", "Sends data only"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="tokens")
    scope = models.CharField(max_length=5, choices=Scope)
    source = models.CharField(max_length=32, blank=True)  # the phone app that it was made for, or last served

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=self.member.zone)


class CoachToken(Key):
    """It names no member: whom it opens is asked anew for each request."""

    class Scope(models.TextChoices):
        READ = "read", "Reads what your members share"
        WRITE = "write", "Reads, reviews and uploads"

    coach = models.ForeignKey(User, on_delete=models.CASCADE, related_name="coach_tokens")
    scope = models.CharField(max_length=5, choices=Scope)


class VendorKeys(models.Model):
    """The practice's own app at a vendor."""

    source = models.CharField(max_length=32, primary_key=True)
    client_id = models.CharField(max_length=300)
    client_secret = models.TextField()  # sealed
    paused_until = models.DateTimeField(default=timezone.now)  # by a rate limit that all members share


class Connection(Leased):
    """A source whose data arrives by itself, pushed by a phone or fetched from a vendor."""

    class State(models.TextChoices):
        ON = "on"
        LOST = "lost"  # the vendor no longer honours the grant, and only the member can mend that
        OFF = "off"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="connections", db_index=False)
    source = models.CharField(max_length=32)
    # All its events, one version of each. It is not listed among the member's imports.
    batch = models.OneToOneField(Import, on_delete=models.CASCADE, related_name="connection")
    state = models.CharField(max_length=4, choices=State, default=State.ON)
    synced_at = models.DateTimeField(null=True)  # the last push or sync that went well
    error = models.TextField(blank=True)  # why the last one did not, in plain words
    error_at = models.DateTimeField(null=True)
    remarks = models.JSONField(default=list)  # sentences on what the last good one left out

    # The rest is for vendors.
    grant = models.TextField(blank=True)  # the OAuth tokens, sealed
    due_at = models.DateTimeField(null=True, db_index=True)  # of the next sync
    history_from = models.DateField(null=True)  # the earliest date fetched so far
    kept_until = models.DateField(null=True)  # records up to this date may be of an earlier account
    reviewed_on = models.DateField(null=True)  # when the longer overlap was last fetched

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "source"], name="one_connection")]


class PushedStretch(models.Model):
    """A stretch of one sleep stage, kept because the rest of its night may come in another push."""

    connection = models.ForeignKey(
        Connection, on_delete=models.CASCADE, related_name="stretches", db_index=False
    )
    device = models.TextField()
    stage = models.CharField(max_length=6)
    start = models.BigIntegerField()  # seconds since 1970
    end = models.BigIntegerField()
    offset = models.IntegerField(null=True)  # seconds from UTC, if the phone was not on the member's clock

    class Meta:
        indexes = [models.Index(fields=["connection", "start"])]
