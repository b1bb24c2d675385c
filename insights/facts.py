"""A finding's facts, as stored and as frozen in a recommendation. Amounts are in stored units."""

from statistics import fmean
from typing import TYPE_CHECKING, Literal, NotRequired, TypedDict

if TYPE_CHECKING:
    from typing_extensions import TypeIs

SideName = Literal["more", "less"]


class SideFacts(TypedDict):
    """The nights after more of a habit, or after less."""

    mean: float  # of the habit
    nights: NotRequired[int]  # a rule counts them, and an experiment does not


class EffectFacts(TypedDict):
    """The outcome with more of a habit, minus that with less, by a rule or by an experiment."""

    effect: float
    low: float  # to `high`: the 95% interval
    high: float
    probability: float  # that the effect is real
    more: SideFacts
    less: SideFacts
    nights: NotRequired[int]  # as for a side


class LateNights(TypedDict, total=False):
    """Minutes of sleep lost for each hour later to bed."""

    all: float
    compared: bool  # there were enough work nights and free nights to set against each other
    work: float  # these three only where the two clearly differ
    free: float
    made_up: bool  # on free nights
    weekdays: list[int]  # of the usual work nights, with Monday as 0


class Risk(TypedDict):
    """How often a yes/no outcome followed each side of the habit."""

    more: int
    less: int
    cut: float  # the most of the habit that counts as less


class Particulars(TypedDict, total=False):
    risk: Risk
    at_least: float  # minutes of sleep on the longer nights
    enough: float  # and beyond which more clearly stops helping
    short_nights: int  # in a week, lately, that are under 7 hours
    shortest_on: list[int]  # the weekdays whose nights are clearly shorter, with Monday as 0
    late_nights: LateNights
    lasts: int  # mornings on which a hard day clearly shows
    in_a_row: float  # the share of hard days, lately, that another follows
    in_a_row_on: int  # the weekday on which that happens in most weeks, if any


class RuleFacts(EffectFacts):
    lever: str
    habit: str  # the lever's metric
    healthy: int  # 1 where more of the habit is the safe way, else -1
    outcome: str
    direction: int  # 1 where more habit goes with more outcome, else -1
    contrast: str  # the two sides, in words
    target: float
    particulars: NotRequired[Particulars]


class InsightFacts(TypedDict):
    family: str
    kind: str  # weekday, period, benchmark or context
    measurement: str
    context_a: str
    context_b: str
    difference: float  # a minus b
    confidence: float
    marked_by: str  # the metric that tells the contexts apart, if any
    lies_awake: NotRequired[bool]
    exercises: NotRequired[bool]  # plenty, in ways that steps may miss
    works_shifts: NotRequired[bool]
    by_intake: NotRequired[bool]  # only their intake rules out more time in bed
    sleeps_long: NotRequired[bool]  # an earlier bedtime could take them past 9 hours
    jet_lag: NotRequired[float]  # minutes


Facts = RuleFacts | InsightFacts


def is_rule(facts: Facts | None) -> "TypeIs[RuleFacts]":
    return facts is not None and "lever" in facts


def is_insight(facts: Facts | None) -> "TypeIs[InsightFacts]":
    return facts is not None and "kind" in facts


def better_and_worse(healthy: int) -> tuple[SideName, SideName]:
    return ("more", "less") if healthy > 0 else ("less", "more")


def usual_level(facts: RuleFacts) -> float:
    """The habit's mean over both sides."""
    sides = facts["more"], facts["less"]
    return fmean([side["mean"] for side in sides], [side["nights"] for side in sides])
