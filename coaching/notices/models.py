from django.db import models
from django.utils import timezone

from accounts.leases import Leased
from accounts.models import Member, User
from coaching.notices.purposes import PURPOSES, Channel


class Notice(models.Model):
    """Someone is to be told, once, that there is something to see at `path`."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="notices")
    # Whom it concerns: the user themselves, or a member whom they coach.
    member = models.ForeignKey(Member, null=True, on_delete=models.CASCADE, related_name="notices")
    recommendation = models.ForeignKey(
        "coaching.Recommendation", null=True, on_delete=models.CASCADE, related_name="notices"
    )
    purpose = models.CharField(max_length=30)  # a key of PURPOSES
    key = models.CharField(max_length=200)
    path = models.CharField(max_length=300)
    counts = models.JSONField(default=list)  # pairs of a label and a number
    due_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "purpose", "key"], name="one_notice")]


class PushSubscription(models.Model):
    """One browser that has agreed to show notifications."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="push_subscriptions")
    endpoint = models.CharField(max_length=2000, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    added_at = models.DateTimeField(default=timezone.now)


class Delivery(Leased):
    """One email or one push to one browser, owed until its state says otherwise."""

    class State(models.TextChoices):
        WAITING = "waiting", "Email on its way"
        SENT = "sent", "Email sent"
        COVERED = "covered", "One email went for this and other advice"
        FILED = "filed", "No email was sent, because no mail server is set up"
        FAILED = "failed", "The email could not be sent"
        DROPPED = "dropped", "No email was sent"

    notice = models.ForeignKey(Notice, on_delete=models.CASCADE, related_name="deliveries")
    channel = models.CharField(max_length=10, choices=Channel)
    subscription = models.ForeignKey(PushSubscription, null=True, on_delete=models.CASCADE, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    error = models.CharField(max_length=200, blank=True)  # in Cairn's own words, fit for the lead to read


class NoticeChoices(models.Model):
    """How someone wants to be told. Whoever has no row has these defaults."""

    user = models.OneToOneField(User, primary_key=True, on_delete=models.CASCADE, related_name="+")
    email_off = models.JSONField(default=list)  # purposes; what is off is stored, so a new one starts on
    push_off = models.JSONField(default=list)
    quiet_from = models.TimeField(null=True, blank=True)  # both empty to follow their usual sleep
    quiet_until = models.TimeField(null=True, blank=True)
    email_waits = models.BooleanField(default=False)  # push always waits for quiet hours to end

    @classmethod
    def of(cls, user: User) -> "NoticeChoices":
        return cls.objects.filter(user=user).first() or cls(user=user)

    def allows(self, purpose: str, channel: str) -> bool:
        off = self.email_off if channel == Channel.EMAIL else self.push_off
        return PURPOSES[purpose].urgent or purpose not in off
