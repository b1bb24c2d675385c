"""The order of a coach's lists, stored so that a page need not work it out for a whole caseload.

These rows only choose and count. What a page says of the members whom it shows is worked out afresh.
"""

from django.db import models

from accounts.models import Member, User
from insights.models import Finding


class Usefulness(models.Model):
    """What coaches' decisions and members' answers say of each family of findings. The last row holds."""

    by_family = models.JSONField()
    opinions = models.PositiveIntegerField()  # how many it was worked out from


class Ranking(models.Model):
    """Where a member stands on their coach's lists."""

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE, related_name="ranking")
    # What it was made from. Once any of this is out of date, the member is owed a new one.
    coach = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", db_index=False)
    kinds = models.PositiveIntegerField()  # a mask of Kind: all that was shared
    revision = models.PositiveBigIntegerField()
    changes = models.PositiveBigIntegerField()
    basis = models.CharField(max_length=60)  # the versions of what the whole practice has in common
    since = models.DateTimeField()
    until = models.DateTimeField()

    urgency = models.TextField()  # sorts as the weights of their news do
    pressing = models.BooleanField()
    queued = models.PositiveIntegerField()  # cards
    later = models.PositiveIntegerField()
    queued_at = models.DateTimeField(null=True)  # of the card that has waited longest
    faded_at = models.DateTimeField(null=True)  # the release of their latest advice whose evidence has faded


class Triaged(models.Model):
    """The state of one finding, as of its member's Ranking."""

    finding = models.OneToOneField(Finding, primary_key=True, on_delete=models.CASCADE, related_name="+")
    ranking = models.ForeignKey(Ranking, on_delete=models.CASCADE, related_name="findings", db_index=False)
    type = models.CharField(max_length=10)
    state = models.CharField(max_length=10)
    # In the queue: its place among the member's cards, and its worth. Otherwise both are 0.
    place = models.PositiveSmallIntegerField()
    worth = models.FloatField()

    class Meta:
        indexes = [
            models.Index(fields=["ranking", "state", "type"], name="findings_of_a_ranking"),
            models.Index(fields=["state", "finding"], name="findings_by_state"),
            models.Index(fields=["state", "place", "-worth", "finding"], name="review_order"),
        ]
