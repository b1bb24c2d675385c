from django.db import models
from django.utils import timezone

from accounts.models import Member

CM_PER_INCH = 2.54

# An answer of the intake that is a reason to see a doctor, as it ends the sentence "They report ...".
WARNING_SIGNS = {
    "dozes_driving": "dozing off while driving",
    "snores": "loud snoring or pauses in breathing",
}


class Intake(models.Model):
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
    lies_awake = models.BooleanField(null=True)
    snores = models.BooleanField(null=True)
    dozes_driving = models.BooleanField(null=True)
    warned_at = models.DateTimeField(null=True)  # when a warning sign was last added
    changed_at = models.DateTimeField(auto_now=True)

    @property
    def age(self) -> int | None:
        """The age that they reach this year."""
        return timezone.now().year - self.birth_year if self.birth_year else None

    @property
    def rules_out_more_time_in_bed(self) -> bool:
        return bool(self.lies_awake) or self.work in (self.Work.NIGHTS, self.Work.SHIFTS)

    @property
    def warning_signs(self) -> list[str]:
        return [words for answer, words in WARNING_SIGNS.items() if getattr(self, answer)]

    @property
    def warning_mark(self) -> str:
        """Changes with each new warning sign, and with nothing else."""
        return f"warning:{self.warned_at.timestamp()}" if self.warned_at else ""
