from django.db import models
from django.utils import timezone

from accounts.models import Member, User


class Note(models.Model):
    """Seen only by the coach who wrote it."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="notes")
    coach = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-at", "-pk"]


class Case(models.Model):
    """How one coach keeps track of one member."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="cases", db_index=False)
    coach = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    group = models.CharField(max_length=40, blank=True)
    next_check_in = models.DateField(null=True)
    seen = models.JSONField(default=list)  # the marks of the reasons that the coach has seen

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "coach"], name="one_case")]


class Summary(models.Model):
    """What lists need of a member's days. It is owed while `revision` is not `summaries.CHANGES`."""

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE, related_name="summary")
    revision = models.PositiveBigIntegerField()
    version = models.PositiveSmallIntegerField()
    # Each section is keyed by metric, so that reading can leave out whatever is no longer shared.
    data = models.JSONField()
    episodes = models.JSONField(default=dict)  # the first and last date of each signal, when last found
