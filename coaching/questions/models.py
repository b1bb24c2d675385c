from django.db import models

from accounts.models import Member, User
from insights.catalogue.levers import Lever, lever_of


class MemberQuestion(models.Model):
    """What a member and their coach want to find out: whether one habit goes with one outcome."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="questions")
    lever_key = models.CharField(max_length=100)
    healthy = models.SmallIntegerField()
    outcome = models.CharField(max_length=100)
    kinds = models.PositiveIntegerField()  # a mask of Kind: what a coach needs consent for to read it
    asked_on = models.DateField()
    wanted = models.PositiveSmallIntegerField()  # nights on each side, for the next look
    # When the coach is asked to look, at the latest. It comes forward once the nights are in, and is
    # null from a look until the member chooses to go on.
    look_on = models.DateField(null=True)
    closed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member"], condition=models.Q(closed=False), name="one_question")
        ]

    @property
    def lever(self) -> Lever:
        return lever_of(self.lever_key, self.healthy)


class Look(models.Model):
    """A coach's "too early to tell", as they sent it. A rule goes out as a recommendation instead."""

    class Choice(models.TextChoices):
        GO_ON = "go_on", "Keep going"
        EXPERIMENT = "experiment", "Try an experiment"

    question = models.ForeignKey(MemberQuestion, on_delete=models.CASCADE, related_name="looks")
    coach = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    text = models.TextField()
    sent_at = models.DateTimeField()
    choice = models.CharField(max_length=10, choices=Choice, blank=True)

    class Meta:
        ordering = ["pk"]
