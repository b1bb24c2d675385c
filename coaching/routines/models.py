from django.db import models

from accounts.models import Member, User
from insights.models.routines import Screening


class ScreeningApproval(models.Model):
    """A lead has turned this screening on. One that is trained later starts off."""

    screening = models.OneToOneField(
        Screening, primary_key=True, on_delete=models.CASCADE, related_name="approval"
    )
    about = models.TextField()  # who the cohort were, and what they wore, in the lead's words
    by = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now=True)


class ScreeningOptIn(models.Model):
    """Like consent it names one coach, so a new coach has to be agreed to afresh."""

    member = models.OneToOneField(
        Member, primary_key=True, on_delete=models.CASCADE, related_name="screening_opt_in"
    )
    coach = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    at = models.DateTimeField(auto_now=True)
