from typing import cast

from django.db import models

from accounts.leases import Leased
from accounts.models import Member, User
from insights.facts import Facts
from insights.models.fields import OpaqueJSONField


class Acceptance(models.Model):
    """A lead has read these entries of the catalogue. Findings of any other enter no queue."""

    by = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    entries = models.JSONField()


class Validation(models.Model):
    """A lead's decision on one entry of the catalogue. The latest holds, and the rest are its record."""

    key = models.CharField(max_length=200, db_index=True)
    by = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    enabled = models.BooleanField()
    wording = models.TextField(blank=True)
    action = models.TextField(blank=True)
    tolerance = models.FloatField(default=1)


class TagLever(models.Model):
    """A member's own tag, which their coach has said is safe to advise more or less of."""

    class Healthy(models.IntegerChoices):
        MORE = 1, "More of it is healthy"
        LESS = -1, "Less of it is healthy"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="tag_levers")
    tag = models.CharField(max_length=100)
    healthy = models.SmallIntegerField(choices=Healthy)
    by = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "tag"], name="one_tag_lever")]


class Prior(models.Model):
    """What the practice's summaries say about each hypothesis. Its id is its version."""

    data = OpaqueJSONField()
    fitted_at = models.DateTimeField(auto_now_add=True)


class Mined(Leased):
    """A member is owed mining while `revision` is behind their own."""

    member = models.OneToOneField(Member, primary_key=True, on_delete=models.CASCADE, related_name="mined")
    revision = models.PositiveBigIntegerField(default=0)
    method_version = models.PositiveIntegerField(default=0)
    summary = OpaqueJSONField(default=dict)  # statistics only: this is all that pooling sees
    prior = models.ForeignKey(Prior, null=True, on_delete=models.SET_NULL)  # last judged against
    lies_awake = models.BooleanField(default=False)  # lately, by their nights: it ends advice to sleep more


class Finding(models.Model):
    """An insight or a rule. It keeps its row while it fades and returns, so that its review does too."""

    class Type(models.TextChoices):
        INSIGHT = "insight"
        RULE = "rule"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="findings", db_index=False)
    type = models.CharField(max_length=10, choices=Type)
    key = models.CharField(max_length=300)
    family = models.CharField(max_length=200)
    topic = models.CharField(max_length=200)
    entry = models.CharField(max_length=200)  # of the catalogue, as a lead accepts it
    metrics = models.JSONField()
    kinds = models.PositiveIntegerField()  # a mask of Kind: what consent must cover
    standing = models.BooleanField(default=True)  # it meets the bar now
    confidence = models.FloatField()
    priority = models.FloatField()  # zero for one that makes no card
    facts = models.JSONField()
    evidence = OpaqueJSONField()
    version = models.CharField(max_length=16)  # changes with anything that a coach would read
    data_until = models.DateField()
    found_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "type", "key"], name="one_finding")]

    @property
    def typed_facts(self) -> Facts:
        """Only while it stands: a faded finding may have none."""
        return cast(Facts, self.facts)
