from django.db import models

from accounts.kinds import NOTHING, Kind
from accounts.models import Member
from devices import metrics


class Goal(models.Model):
    """Set by the member or their coach, and seen by both. One with a number follows its metric's consent."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="goals")
    text = models.CharField(max_length=200)
    reached = models.BooleanField(default=False)
    # The rest is empty for a goal in words alone. Levels are a day's, in the metric's stored unit.
    metric = models.CharField(max_length=80, blank=True, default="", db_default="")
    start = models.FloatField(null=True)  # null: it is read from their days
    target = models.FloatField(null=True)
    at_least = models.BooleanField(null=True)  # or else at most. For a clock time, more is later
    set_on = models.DateField(null=True)
    due = models.DateField(null=True)

    class Meta:
        ordering = ["reached", "pk"]

    @property
    def needs(self) -> Kind:
        """What they must share: even the words of a goal with a number tell of its metric."""
        return metrics.metric(self.metric).needs if self.metric else NOTHING
