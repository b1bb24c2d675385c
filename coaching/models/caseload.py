from django.db import models
from django.utils import timezone

from accounts.models import Member, User
from accounts.watched import Watched

CM_PER_INCH = 2.54
# An answer of the intake that is a reason to see a doctor, as it ends the sentence "They report ...".
WARNING_SIGNS = {
    "dozes_driving": "dozing off while driving",
    "snores": "loud snoring or pauses in breathing",
}


class Intake(Watched):
    """What a member tells their coach on joining. Every answer is optional."""

    class Sex(models.TextChoices):
        FEMALE = "female"
        MALE = "male"
        OTHER = "other"

    class Work(models.TextChoices):
        DAYS = "days", "Regular days"
        NIGHTS = "nights", "Regular nights"
        SHIFTS = "shifts", "Changing shifts"
        IRREGULAR = "irregular", "Irregular hours"
        NONE = "none", "Not working"

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE, related_name="intake")
    birth_year = models.PositiveSmallIntegerField(null=True)
    sex = models.CharField(max_length=10, choices=Sex, blank=True)
    height_cm = models.FloatField(null=True)
    work = models.CharField(max_length=10, choices=Work, blank=True)
    medication = models.TextField(blank=True)
    # None where the member did not say, which is not a no.
    pregnant = models.BooleanField(null=True)
    snores = models.BooleanField(null=True)
    dozes_driving = models.BooleanField(null=True)
    warned_at = models.DateTimeField(null=True)  # when a warning sign was last added
    changed_at = models.DateTimeField(auto_now=True)

    @property
    def age(self) -> int | None:
        """The age that they reach this year."""
        return timezone.now().year - self.birth_year if self.birth_year else None

    @property
    def warning_signs(self) -> list[str]:
        return [words for answer, words in WARNING_SIGNS.items() if getattr(self, answer)]

    @property
    def warning_mark(self) -> str:
        """Changes with each new warning sign, and with nothing else."""
        return f"warning:{self.warned_at.timestamp()}" if self.warned_at else ""


class Goal(models.Model):
    """Set by the member or their coach, and seen by both."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="goals")
    text = models.CharField(max_length=200)
    reached = models.BooleanField(default=False)

    class Meta:
        ordering = ["reached", "pk"]


class Note(models.Model):
    """Seen only by the coach who wrote it."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="notes")
    coach = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-at", "-pk"]


class Case(Watched):
    """How one coach keeps track of one member."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="cases", db_index=False)
    coach = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    group = models.CharField(max_length=40, blank=True)
    next_check_in = models.DateField(null=True)
    seen = models.JSONField(default=list)  # the marks of the reasons that the coach has seen

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "coach"], name="one_case")]


class Summary(Watched):
    """What lists need of a member's days. It is owed while `revision` differs from the member's own."""

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE, related_name="summary")
    revision = models.PositiveBigIntegerField()
    version = models.PositiveSmallIntegerField()
    # Each section is keyed by metric, so that reading can leave out whatever is no longer shared.
    data = models.JSONField()
    episodes = models.JSONField(default=dict)  # the first and last date of each signal, when last found
