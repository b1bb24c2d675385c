from django.db import models

from accounts.models import Member


class PlanChoices(models.Model):
    """How a member wants their plan made. The plan itself is worked out each time it is read."""

    member = models.OneToOneField(
        Member, primary_key=True, on_delete=models.CASCADE, related_name="plan_choices"
    )
    priorities = models.JSONField(default=dict)  # a level for each key of `insights.catalogue.priorities`
    left_out = models.JSONField(default=list)  # topics


class Skip(models.Model):
    """The member has said "not today" to a step."""

    recommendation = models.ForeignKey("Recommendation", on_delete=models.CASCADE, related_name="skips")
    date = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recommendation", "date"], name="one_skip")]
