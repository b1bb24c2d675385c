from datetime import date, timedelta

from django.db import models
from django.utils import timezone
from django.utils.formats import date_format

from accounts.models import Member, User


class WeeklyReview(models.Model):
    """A look back on seven days.

    Until it is sent it holds no words. Its draft is worked out whenever it is read, so that it is never
    behind a late night's data, a new restriction or a change of consent.
    """

    class Answer(models.TextChoices):
        RIGHT = "right", "Sounds right"
        HARD = "hard", "It was a hard week"
        TALK = "talk", "Let's talk"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="weekly_reviews")
    ending = models.DateField()
    coach = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")  # who decided
    text = models.TextField(blank=True)
    action = models.TextField(blank=True)
    kinds = models.PositiveIntegerField(default=0)  # a mask of Kind: what a coach needs consent for
    released_at = models.DateTimeField(null=True)  # with a coach and without this, it was skipped
    withdrawn_at = models.DateTimeField(null=True)
    answer = models.CharField(max_length=5, choices=Answer, blank=True)
    read_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-ending"]
        constraints = [models.UniqueConstraint(fields=["member", "ending"], name="one_review_of_a_week")]

    @property
    def first(self) -> date:
        return self.ending - timedelta(6)

    @property
    def dates(self) -> str:
        return f"{date_format(self.first, 'j M')} to {date_format(self.ending, 'j M Y')}"

    @property
    def is_draft(self) -> bool:
        return self.coach_id is None

    @property
    def pending(self) -> bool:
        """Sent, but not yet let through by the gate."""
        return bool(self.released_at and not self.withdrawn_at and self.released_at > timezone.now())
