"""Trials that need data which the member no longer shares. Their coach is told only that they exist."""

from django.db.models import QuerySet

from accounts.models import User
from accounts.selectors import beyond_consent, of_coach
from coaching.trials.models import Experiment, FollowUp


def withheld_experiments(coach: User) -> QuerySet[Experiment]:
    return beyond_consent(of_coach(coach, Experiment.objects.all()))


def withheld_follow_ups(coach: User) -> QuerySet[FollowUp]:
    return beyond_consent(of_coach(coach, FollowUp.objects.all()))
