from django.db import models
from django.utils import timezone

from accounts.models import Member, User
from coaching.advice.models import ReusableAdvice


class GroupPost(ReusableAdvice):
    """Advice or a message for several members, as it was when the coach sent it. No member sees this row."""

    coach = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    group = models.CharField(max_length=40, blank=True)  # empty for all of the coach's members
    guideline = models.CharField(max_length=100, blank=True)
    send_on = models.DateField(null=True)  # None for at once
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    @property
    def is_message(self) -> bool:
        return not self.action


class Copy(models.Model):
    """One member's. Whether it may go is decided when its time comes."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        HELD = "held", "Held back"
        CANCELLED = "cancelled"

    post = models.ForeignKey(GroupPost, on_delete=models.CASCADE, related_name="copies")
    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+")
    due_at = models.DateTimeField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    reason = models.TextField(blank=True)  # why it was held back

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "member"], name="one_copy_each")]
        indexes = [models.Index(fields=["due_at"], condition=models.Q(state="waiting"), name="copies_owed")]
