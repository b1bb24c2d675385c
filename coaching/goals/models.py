from django.db import models

from accounts.models import Member


class Goal(models.Model):
    """Set by the member or their coach, and seen by both."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="goals")
    text = models.CharField(max_length=200)
    reached = models.BooleanField(default=False)

    class Meta:
        ordering = ["reached", "pk"]
