from django.db import models
from django.utils import timezone

from accounts.models import Member, User
from insights.models import Finding


class Review(models.Model):
    """A coach's decision. There is one for each finding, however many people act on it at once."""

    class Decision(models.TextChoices):
        APPROVED = "approved"
        REJECTED = "rejected"
        SNOOZED = "snoozed"  # not yet a decision: a later one takes its place

    class Reason(models.TextChoices):
        NOT_USEFUL = "not_useful", "Not useful"
        KNOWN = "known", "They know this already"
        DOUBTFUL = "doubtful", "I doubt that it is true"
        UNSUITABLE = "unsuitable", "Not right for this member"

    finding = models.OneToOneField(Finding, on_delete=models.CASCADE, related_name="review")
    # These three are the finding's, as reviewed. Its row is large, and lists of reviews do without it.
    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="reviews")
    entry = models.CharField(max_length=200)
    kinds = models.PositiveIntegerField()  # a mask of Kind: what a coach needs consent for to read it
    coach = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    decision = models.CharField(max_length=10, choices=Decision)
    reason = models.CharField(max_length=12, choices=Reason, blank=True)
    at = models.DateTimeField(default=timezone.now)
    until = models.DateTimeField(null=True)  # when a snooze ends
    # The decision holds for every finding that says the same. Good news on a topic is another thing to say.
    topic = models.CharField(max_length=100)
    good_news = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["entry", "member", "decision"], name="reviews_by_entry")]


class Usefulness(models.Model):
    """What coaches' decisions and members' answers say of each family of findings. The last row holds."""

    by_family = models.JSONField()
