from collections.abc import Iterator

from django.db import models

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.reads import read
from devices.own_measures import NAME_LENGTH, OWN_PREFIX, OwnMeasure


class Measure(models.Model):
    """A metric that the practice has defined. It is retired and never deleted, since days name it."""

    class Role(models.TextChoices):
        OUTCOME = "outcome", "An outcome: something to improve, such as a symptom"
        HABIT = "habit", "A habit: something that a member does"

    class Better(models.IntegerChoices):
        LESS = -1, "Less is better"
        MORE = 1, "More is better"

    name = models.CharField(max_length=len(OWN_PREFIX) + NAME_LENGTH, unique=True)
    label = models.CharField(max_length=60)
    role = models.CharField(max_length=10, choices=Role)
    better = models.SmallIntegerField(choices=Better)
    yes_no = models.BooleanField()
    low = models.FloatField(default=0)
    high = models.FloatField(default=1)
    unit = models.CharField(max_length=20, blank=True)
    kind = models.PositiveIntegerField(default=Kind.HABITS.value)  # one Kind: what consent must cover
    medicine = models.BooleanField(default=False)
    # The people are null for the operator's command.
    defined_by = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")
    accepted_by = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")
    accepted_at = models.DateTimeField(null=True)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["name"]

    @property
    def definition(self) -> OwnMeasure:
        return OwnMeasure(
            name=self.name,
            label=self.label,
            is_outcome=self.role == self.Role.OUTCOME,
            better=self.better,
            yes_no=self.yes_no,
            low=float(self.low),
            high=float(self.high),
            unit=self.unit,
            kind=Kind(self.kind),
            medicine=self.medicine,
            accepted=self.accepted_at is not None,
            retired=self.retired_at is not None,
        )


class Asking(models.Model):
    """A member's check-in asks about this measure, and their log has a button for it."""

    class Every(models.IntegerChoices):
        DAY = 1, "Daily"
        WEEK = 7, "Weekly"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="askings", db_index=False)
    measure = models.ForeignKey(Measure, on_delete=models.PROTECT, related_name="askings")
    every = models.PositiveSmallIntegerField(choices=Every)  # days
    declined = models.BooleanField(default=False)  # the member has turned the question off

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "measure"], name="one_asking")]


def stored_measures() -> Iterator[OwnMeasure]:
    return (measure.definition for measure in _measures.fresh())


@read
def _measures() -> models.QuerySet[Measure]:
    return Measure.objects.all()
