from typing import cast

from django.db import models
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.text import get_text_list

from accounts.models import Member, User
from devices.metrics import is_tag
from devices.selectors import units_of
from insights.catalogue.families import FAMILIES
from insights.catalogue.guidelines import SEVEN_HOURS
from insights.catalogue.levers import ADDING_TIME_IN_BED, LEVERS_BY_KEY, lever_of
from insights.catalogue.topics import topic_of
from insights.facts import Facts, is_insight
from insights.telling.targets import aim

TEXT_LENGTH = 2000
TICK = "tick"  # in place of a lever's key: a daily "did it"
EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)  # from Monday
_WITH_A_STEP = tuple(key for key, family in FAMILIES.items() if family.has_step)
# As `Recommendation.adds_time_in_bed`. Only an insight whose step may lengthen the night has `lies_awake`.
ADDS_TIME_IN_BED = (
    models.Q(lever__in=ADDING_TIME_IN_BED)
    | models.Q(guideline=SEVEN_HOURS)
    | models.Q(
        ~models.Q(basis__facts__has_key="works_shifts"),
        family__in=_WITH_A_STEP,
        basis__facts__has_key="lies_awake",
        basis__facts__lies_awake=False,
    )
)


def every_day() -> list[int]:
    return list(EVERY_DAY)


class State(models.TextChoices):
    """Where a recommendation stands. `selectors.state` works it out, for every page and the API."""

    SCHEDULED = "scheduled", "Scheduled"
    ACTIVE = "active", "Active"
    RESTING = "resting", "Resting"
    DECLINED = "declined", "Turned down"
    SWITCHED_OFF = "switched_off", "Switched off"
    UNSUITED = "unsuited", "No longer suits"
    DISPROVED = "disproved", "Ended by an experiment"
    REPLACED = "replaced", "Replaced"
    RETIRED = "retired", "Retired"
    WITHDRAWN = "withdrawn", "Withdrawn"

    @property
    def meaning(self) -> str:
        """For the member and the coach alike. Empty where the label says it all."""
        return _MEANINGS.get(self, "")

    @property
    def is_over(self) -> bool:
        """Not by the member's own answer, which they can change."""
        return self not in (State.SCHEDULED, State.ACTIVE, State.RESTING, State.DECLINED)


_MEANINGS = {
    State.RESTING: "It is out of the plan until a pause, an experiment or a sleep schedule is over.",
    State.SWITCHED_OFF: "The practice has switched this kind of advice off, so it is out of the plan.",
    State.UNSUITED: "More time in bed does not suit someone who lies awake or works shifts.",
    State.DISPROVED: "An experiment showed that it made things worse, so it is out of the plan.",
    State.REPLACED: "Newer advice has taken its place.",
    State.RETIRED: "It ended with its follow-up, and is out of the plan.",
    State.WITHDRAWN: "It was taken back, and no longer applies.",
}


class Recommendation(models.Model):
    """The approved words and evidence, frozen: later mining changes nothing here."""

    class Response(models.TextChoices):
        TRYING = "trying", "I'll try it"
        DECLINED = "declined", "Not for me"
        HELPED = "helped", "This helped"

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="recommendations")
    coach = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    # None where the coach wrote it themselves.
    review = models.OneToOneField(
        "coaching.Review", null=True, on_delete=models.CASCADE, related_name="recommendation"
    )
    guideline = models.CharField(max_length=100, blank=True)  # the key of the general advice it started from
    # What it came from in the catalogue: a switch on either of these takes it out of the plan.
    entry = models.CharField(max_length=200, blank=True)
    family = models.CharField(max_length=200, blank=True)
    topic = models.CharField(max_length=100, blank=True)
    weekdays = models.JSONField(default=every_day)  # the days that it is for, with Monday as 0
    title = models.CharField(max_length=300)
    text = models.TextField()
    action = models.TextField()
    chart = models.JSONField(null=True)
    kinds = models.PositiveIntegerField()  # a mask of Kind: what a coach needs consent for to read it
    released_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)
    # Later advice with another target for its habit, sent while this was turned down or switched off.
    replaced_by = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="+")
    kept_at = models.DateTimeField(null=True)  # when the coach stood by it, though its evidence had faded
    # The action, where Cairn can measure it: move `habit` in `direction` as far as `target`, for `outcome`.
    lever = models.CharField(max_length=100, blank=True)  # its key in the catalogue
    habit = models.CharField(max_length=100, blank=True)
    direction = models.SmallIntegerField(default=0)  # 1 for more, -1 for less
    target = models.FloatField(null=True)  # in the habit's stored unit
    outcome = models.CharField(max_length=100, blank=True)
    basis = models.JSONField(default=dict)  # the finding's `facts` and `evidence`, as approved
    response = models.CharField(max_length=10, choices=Response, blank=True)

    state: State  # only on those that came through `with_state`

    class Meta:
        ordering = ["-released_at", "-pk"]
        indexes = [
            models.Index(fields=["review", "response"], condition=~models.Q(response=""), name="answers")
        ]

    @property
    def pending(self) -> bool:
        """Approved, but not yet let through by the gate."""
        return not self.withdrawn_at and self.released_at > timezone.now()

    @property
    def facts(self) -> Facts | None:
        """None where it rests on no finding."""
        return cast(Facts | None, self.basis.get("facts"))

    @property
    def is_for_the_plan(self) -> bool:
        """Advice from an insight is, only if it can be acted on today."""
        facts = self.facts
        return not is_insight(facts) or (self.target is not None and facts["kind"] != "context")

    @property
    def adds_time_in_bed(self) -> bool:
        """It asks for more sleep or an earlier bedtime, from a rule, a guideline or an insight."""
        if self.family in _WITH_A_STEP and is_insight(facts := self.facts):
            return facts.get("lies_awake") is False and "works_shifts" not in facts
        return self.lever in ADDING_TIME_IN_BED or self.guideline == SEVEN_HOURS

    @property
    def is_ticked(self) -> bool:
        """The coach's own advice, which the member ticks off each day. Its step is the coach's words."""
        return (
            not self.entry and self.direction > 0 and is_tag(self.lever) and self.lever not in LEVERS_BY_KEY
        )

    @property
    def words(self) -> str:
        return f"{self.title}\n{self.text}\n{self.action}"

    @property
    def aim(self) -> str:
        """The target in the member's units, or nothing."""
        if self.target is None:
            return ""
        words = aim(lever_of(self.lever, self.direction), self.target, units_of(self.member))
        return f"{words}, {self.days}" if self.days else words

    @property
    def days(self) -> str:
        """Such as "on Fridays and Saturdays". Empty for every day."""
        if len(self.weekdays) == len(EVERY_DAY):
            return ""
        return "on " + str(get_text_list([f"{WEEKDAYS[day]}s" for day in self.weekdays], "and"))


class Restriction(models.Model):
    """A topic that this member is never advised on, such as exercise after an injury."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="restrictions")
    coach = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    topic = models.CharField(max_length=100)
    reason = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["member", "topic"], name="one_restriction")]

    @property
    def label(self) -> str:
        return units_of(self.member).spelled(topic_of(self.topic).label)


class Receipt(models.Model):
    """The member has had this recommendation in front of them."""

    recommendation = models.OneToOneField(
        Recommendation, primary_key=True, on_delete=models.CASCADE, related_name="receipt"
    )
    read_at = models.DateTimeField(default=timezone.now)


class ReusableAdvice(models.Model):
    """A coach's own advice, apart from any member."""

    ADVICE_FIELDS = ("title", "text", "action", "habit", "target", "tick", "topic", "weekdays")

    title = models.CharField(max_length=200)
    text = models.TextField(blank=True)
    action = models.TextField()
    habit = models.CharField(max_length=100, blank=True)  # a lever's key, or TICK
    target = models.FloatField(null=True, blank=True)  # in the habit's stored unit, where it has a range
    tick = models.CharField(max_length=60, blank=True)
    topic = models.CharField(max_length=100, blank=True)
    weekdays = models.JSONField(default=every_day)

    class Meta:
        abstract = True


class SavedAdvice(ReusableAdvice):
    """An entry of one coach's library."""

    coach = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
