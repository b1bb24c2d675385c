from django.db import models

from accounts.models import Member


class ScoreChoices(models.Model):
    """What a good night is to a member, and whether they see scores at all. No row means the defaults."""

    member = models.OneToOneField(
        Member, primary_key=True, on_delete=models.CASCADE, related_name="score_choices"
    )
    least_asleep_minutes = models.PositiveSmallIntegerField(default=420)
    quality_over_pct = models.PositiveSmallIntegerField(default=60, null=True)  # null: length alone counts
    guess_in_ten = models.PositiveSmallIntegerField(null=True)
    guess_nights = models.PositiveSmallIntegerField(default=10)  # how many nights the guess is worth
    goal_in_week = models.PositiveSmallIntegerField(null=True)  # only ever the member's own choice
    goal_confirmed = models.BooleanField(default=False, db_default=False)  # on a form that suggests none
    # Each can undo only their own choice.
    hidden_by_member = models.BooleanField(default=False)
    hidden_by_coach = models.BooleanField(default=False)
    weight_hidden = models.BooleanField(default=False, db_default=False)  # only ever by the member

    @property
    def goal(self) -> int | None:
        """An earlier form came with 5 nights selected, so a 5 from it may be nobody's choice."""
        return self.goal_in_week if self.goal_confirmed or self.goal_in_week != 5 else None

    @property
    def coach_hides(self) -> bool:
        """It lapses while they have no coach, as nobody could undo it."""
        return self.hidden_by_coach and self.member.coach_id is not None

    @property
    def hidden(self) -> bool:
        return self.hidden_by_member or self.coach_hides
