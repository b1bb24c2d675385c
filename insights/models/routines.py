from django.db import models

from accounts.models import Member


class RoutineModel(models.Model):
    """activity2vec as trained on the practice's minute steps. Its id is its version."""

    # Only the latest keeps its weights, so that nothing outlives a member's consent to pooling.
    weights = models.BinaryField(null=True)
    fingerprint = models.CharField(max_length=32)  # of the days that it learnt from
    members = models.PositiveIntegerField()
    days = models.PositiveIntegerField()
    trained_at = models.DateTimeField(auto_now_add=True)


class Routine(models.Model):
    """What a member's minute steps show. It is owed afresh when their revision or the model moves on."""

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE, related_name="routine")
    revision = models.PositiveBigIntegerField()
    model = models.ForeignKey(RoutineModel, null=True, on_delete=models.SET_NULL)  # None: their own days'
    day_kinds = models.JSONField()  # ISO date -> a key of DAY_KINDS
    # The latest lasting change, if any.
    changed_since = models.DateField(null=True)
    change_noticed = models.DateField(null=True)
    differences = models.JSONField(default=list)


class Screening(models.Model):
    """One run of `screening train`. Its id is its version, and the latest is in use."""

    cohort = models.CharField(max_length=255)  # the folder's name
    trained_at = models.DateTimeField(auto_now_add=True)


class ScreeningModel(models.Model):
    screening = models.ForeignKey(Screening, on_delete=models.CASCADE, related_name="trained")
    channels = models.CharField(max_length=20)  # such as "counts+steps"
    weights = models.BinaryField()
    card = models.JSONField()  # whom it learnt from, and its cross-validated merit
