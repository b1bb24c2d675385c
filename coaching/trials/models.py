"""Whether advice worked: follow-ups, experiments, and what the member tells Cairn along the way."""

from datetime import date

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import Member, User
from coaching.advice.models import Recommendation
from devices.selectors import units_of
from insights.catalogue.experiments import same_habit
from insights.catalogue.levers import Lever, lever_of
from insights.catalogue.topics import topic_of


class Trial(models.Model):
    """What a follow-up and an experiment have in common. The result is worked out once, and then frozen."""

    kinds = models.PositiveIntegerField()  # a mask of Kind: what a coach needs consent for to read it
    verdict = models.CharField(max_length=12, blank=True)  # a Verdict, once there is one
    result = models.JSONField(default=dict)
    shared_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class FollowUp(Trial):
    """One verdict on a recommendation, or on several whose weeks overlap."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="follow_ups")
    start = models.DateField()
    end = models.DateField()
    weeks = models.PositiveSmallIntegerField(default=4)  # from the latest of its recommendations

    class Meta:
        ordering = ["-start", "-pk"]

    @property
    def was_continued(self) -> bool:
        """It was shared as too early to tell, and its parts went on in another follow-up."""
        return "continued" in self.result

    @property
    def titles(self) -> list[str]:
        return self.result.get("continued") or [part.recommendation.title for part in self.parts.all()]


class Followed(models.Model):
    """A recommendation's part in a follow-up."""

    class Decision(models.TextChoices):
        CONTINUED = "continued"
        CHANGED = "changed"
        RETIRED = "retired"

    follow_up = models.ForeignKey(FollowUp, on_delete=models.CASCADE, related_name="parts")
    recommendation = models.OneToOneField(Recommendation, on_delete=models.CASCADE, related_name="followed")
    start = models.DateField()
    outcome = models.CharField(max_length=100)  # empty where the habit alone is judged
    adherence = models.JSONField(default=dict)  # frozen with the verdict
    decision = models.CharField(max_length=10, choices=Decision, blank=True)

    class Meta:
        ordering = ["start", "pk"]

    @property
    def waits_for(self) -> str:
        """The metric that the verdict rests on."""
        return self.outcome or self.recommendation.habit


class Experiment(Trial):
    """Everything but the order of the arms is fixed when it is proposed."""

    class State(models.TextChoices):
        PROPOSED = "proposed"
        DECLINED = "declined"
        RUNNING = "running"
        STOPPED = "stopped"
        FINISHED = "finished"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="experiments")
    coach = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    proposed_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)
    lever_key = models.CharField(max_length=100)
    direction = models.SmallIntegerField()
    target = models.FloatField()
    usual = models.FloatField(null=True)  # the habit's mean beforehand, where it was recorded
    outcome = models.CharField(max_length=100)
    days = models.PositiveSmallIntegerField()
    period = models.PositiveSmallIntegerField()  # days in a row on one arm
    washout = models.PositiveSmallIntegerField()  # nights at the start of each period that do not count
    detectable = models.FloatField()  # in the outcome's unit
    start = models.DateField(null=True)
    end = models.DateField(null=True)  # the planned end, or the day on which it was stopped
    arms = models.JSONField(default=list)  # for each day, whether it is one of the change
    stopped_because = models.CharField(max_length=100, blank=True)
    filed_at = models.DateTimeField(null=True)  # when the coach chose not to share, or saw that it had ended

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["member"], condition=Q(state__in=("proposed", "running")), name="one_live_experiment"
            )
        ]

    @property
    def lever(self) -> Lever:
        return lever_of(self.lever_key, self.direction)

    @property
    def title(self) -> str:
        return units_of(self.member).spelled(self.lever.title)

    @property
    def topic(self) -> str:
        return topic_of(self.lever.habit).key

    @property
    def live(self) -> bool:
        return self.state in LIVE

    def sets_aside(self, topic: str, lever_key: str) -> bool:
        """Whether advice on this rests while the experiment runs."""
        return topic in same_habit(self.topic) or lever_key == self.lever_key

    def arm_on(self, day: date) -> bool | None:
        """True for the change, False for life as usual, and None outside the experiment."""
        if self.state != self.State.RUNNING or not self.start or not 0 <= (day - self.start).days < self.days:
            return None
        return bool(self.arms[(day - self.start).days])


LIVE = (Experiment.State.PROPOSED, Experiment.State.RUNNING)


class Pause(models.Model):
    """Days that say nothing about advice. The plan rests, and any result that spans them says so."""

    class Reason(models.TextChoices):
        ILLNESS = "illness", "Illness"
        TRAVEL = "travel", "Travel"
        MEDICATION = "medication", "A change of medication"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="pauses")
    reason = models.CharField(max_length=12, choices=Reason)
    first = models.DateField()
    last = models.DateField(null=True, blank=True)  # None until it is over

    class Meta:
        ordering = ["-first", "-pk"]


class Answer(models.Model):
    """The member's word on whether they kept to a target, for a day on which the data cannot tell."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="adherence_answers")
    lever = models.CharField(max_length=100)
    date = models.DateField()
    kept = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "lever", "date"], name="one_adherence_answer")
        ]
