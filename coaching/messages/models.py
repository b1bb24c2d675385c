from django.db import models
from django.utils import timezone

from accounts.models import Member, User
from coaching.advice.models import Recommendation

MESSAGE_LENGTH = 10_000


class Message(models.Model):
    """It passes between a member and one coach, and no later coach reads it."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="messages")
    coach = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    from_member = models.BooleanField()
    recommendation = models.ForeignKey(
        Recommendation, null=True, on_delete=models.SET_NULL, related_name="messages"
    )
    text = models.TextField()
    sent_at = models.DateTimeField(default=timezone.now)
    read_at = models.DateTimeField(null=True)
    awaits_reply = models.BooleanField(default=False)  # until the coach answers, or says that none is needed

    class Meta:
        ordering = ["pk"]
        indexes = [
            # Every page counts the unread, for the navigation.
            models.Index(fields=["coach"], condition=models.Q(read_at=None), name="unread_messages"),
            models.Index(
                fields=["member"], condition=models.Q(awaits_reply=True), name="unanswered_messages"
            ),
        ]


class ReplyHours(models.Model):
    """When a coach answers, in their own words."""

    coach = models.OneToOneField(User, primary_key=True, on_delete=models.CASCADE, related_name="+")
    text = models.CharField(max_length=200)
