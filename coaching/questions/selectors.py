"""Which questions fit a member, and how far theirs has come. A member sees counts, and no comparison."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import TruncDate

from accounts.kinds import OPT_IN, Kind
from accounts.models import Member, User
from accounts.reads import read, read_ahead, read_standing, remembered
from accounts.selectors import beyond_consent, coach_of, of_coach, within_consent
from coaching.advice.gate import released_to, shared_looks
from coaching.advice.models import Recommendation
from coaching.goals.selectors import goal_metrics, recorded_lately
from coaching.questions.models import Look, MemberQuestion
from coaching.questions.words import habit_words, has_two_sides, question_text
from coaching.trials.models import LIVE, Experiment
from coaching.trials.selectors.proposals import offered, permits
from coaching.trials.selectors.stretch import Stretch
from devices.metrics import YES_NO_OF
from devices.own_measures import is_own
from devices.selectors import counted_days, latest_date, units_of
from insights.catalogue.levers import LEVERS_BY_KEY, Lever
from insights.catalogue.outcomes import ASLEEP, AWAKE, AWAKENINGS, LATENCY, OUTCOMES

# What the check-in can ask of someone who records nothing else.
ASKABLE_HABITS = (
    *("alcohol_drinks", "caffeine_mg", "exercise_minutes", "screen_minutes", "sleep_minutes", "bedtime"),
    *("tag:late_meal", "tag:screen_in_bed"),
)
FROM_THE_DIARY = (LATENCY, AWAKE, AWAKENINGS, ASLEEP)  # asked only where no device measures the night
MINED_DAYS = 365
TAKING_OVER = (*LIVE, Experiment.State.FINISHED)


class Option(NamedTuple):
    lever: Lever
    outcome: str
    fits: bool  # it is about one of their goals

    @property
    def key(self) -> str:
        return f"{self.lever.key} {self.outcome}"

    @property
    def text(self) -> str:
        return question_text(self.lever, self.outcome)


class Tally(NamedTuple):
    nights: int
    wanted: int
    what: str  # "nights without alcohol"


@dataclass(frozen=True)
class QuestionStanding:
    """A member's open question, with only what has passed the gate."""

    question: MemberQuestion
    tallies: list[Tally]
    look: Look | None  # the latest
    answer: Recommendation | None
    experiment: Experiment | None  # which has taken the question over

    @property
    def text(self) -> str:
        return units_of(self.question.member).spelled(
            question_text(self.question.lever, self.question.outcome)
        )

    @property
    def healthy_side(self) -> Tally:
        """Only this is shown against a number to reach: "3 of 10 nights with alcohol" asks for drinks."""
        return self.tallies[0]

    @property
    def enough(self) -> bool:
        return all(tally.nights >= tally.wanted for tally in self.tallies)

    @property
    def to_choose(self) -> bool:
        return bool(self.look and not self.look.choice and not self.answer)


def options(member: Member) -> list[Option]:
    """Those that fit a goal first. With no coach there are none, since nobody could send the look."""
    if not (coach := coach_of(member)):
        return []
    kinds = Kind(member.consent.kinds)
    recorded, goals = set(recorded_lately(member, kinds)), set(goal_metrics(member, kinds))
    habits = recorded | set(ASKABLE_HABITS)
    habits -= {
        tag if tag not in recorded or amount in recorded else amount for amount, tag in YES_NO_OF.items()
    }
    outcomes = recorded | (set() if ASLEEP in recorded else set(FROM_THE_DIARY))
    found = [
        Option(lever, name, bool({lever.habit, name} & goals))
        for lever, names in offered(member, coach).items()
        if lever.habit in habits or is_own(lever.habit)
        for name in names
        if name in outcomes or is_own(name) or OUTCOMES[name].felt
    ]
    return sorted(found, key=lambda each: (not each.fits, each.lever.key not in LEVERS_BY_KEY))


@read_standing
def _shared_question(member: Member) -> QuerySet[MemberQuestion]:
    return within_consent(member.questions.filter(closed=False))


@remembered
def open_question(member: Member) -> MemberQuestion | None:
    """It rests while its data is not shared, or a restriction or the catalogue rules its habit out."""
    question = _shared_question.first(member)
    if question and coach_of(member) and permits(member, question.lever, question.outcome):
        return question
    return None


def question_is_withheld(member: Member) -> bool:
    """One that draws on the cycle is not even said to be there."""
    return any(not each.kinds & OPT_IN for each in beyond_consent(member.questions.filter(closed=False)))


def needed_by_question(member: Member) -> set[str]:
    question = open_question(member)
    return {question.lever.habit, question.outcome} if question else set()


def standing_of(member: Member) -> QuestionStanding | None:
    if not (question := open_question(member)):
        return None
    read_ahead(*(each.of(member, question) for each in (_look, _rule, _test)), _first_day.of(member))
    look, rule = _look.first(member, question), _rule.first(member, question)
    return QuestionStanding(question, tallies(question), look, rule, _test.first(member, question))


@read
def _look(member: Member, question: MemberQuestion) -> QuerySet[Look]:
    return shared_looks(member).filter(question=question).select_related("coach").reverse()[:1]


@read
def _rule(member: Member, question: MemberQuestion) -> QuerySet[Recommendation]:
    """A rule can rest on more kinds than the question does."""
    lever, outcome = (_stored(question, name) for name in ("lever_key", "outcome"))
    rules = within_consent(released_to(member)).filter(lever=lever, outcome=outcome).exclude(review=None)
    return rules.defer("chart")[:1]


@read
def _test(member: Member, question: MemberQuestion) -> QuerySet[Experiment]:
    about = (_stored(question, name) for name in ("lever_key", "outcome", "asked_on"))
    return _experiments(member, *about).order_by("-pk")[:1]


@read
def _first_day(member: Member) -> QuerySet[Any, date]:
    return counted_days(member).order_by("date").values_list("date", flat=True)[:1]


def _stored(question: MemberQuestion, field: str) -> Subquery:
    return Subquery(MemberQuestion.objects.filter(pk=question.pk).values(field))


def tallies(question: MemberQuestion) -> list[Tally]:
    """The nights for which both the habit and the outcome are known, the healthy side first."""
    member, lever, habit = question.member, question.lever, np.array([])
    if last := latest_date(member):
        first = max(_first_day(member)[0], last - timedelta(MINED_DAYS - 1))
        stretch = Stretch(member, first, last)
        levels = stretch.levels(lever)
        habit = levels[np.isfinite(levels) & np.isfinite(stretch.nights(question.outcome))]
    if not has_two_sides(lever):
        return [Tally(len(habit), 2 * question.wanted, "nights recorded")]
    without, some = ("without", habit == 0), ("with", habit > 0)
    sides = (some, without) if lever.healthy > 0 else (without, some)
    return [
        Tally(
            int(nights.sum()),
            question.wanted,
            units_of(member).spelled(f"nights {side} {habit_words(lever)}"),
        )
        for side, nights in sides
    ]


def questions_for(coach: User) -> QuerySet[MemberQuestion]:
    """The open ones that no rule has answered, and that no experiment has taken over."""
    same = {"member": OuterRef("member"), "outcome": OuterRef("outcome")}
    rules = Recommendation.objects.filter(lever=OuterRef("lever_key"), withdrawn_at=None, **same)
    tests = _experiments(*map(OuterRef, ("member", "lever_key", "outcome", "asked_on")))
    theirs = within_consent(of_coach(coach, MemberQuestion.objects.filter(closed=False)))
    return theirs.exclude(Exists(rules.exclude(review=None))).exclude(Exists(tests))


def _experiments(member: Any, lever_key: Any, outcome: Any, since: Any) -> QuerySet[Experiment]:
    same = {"member": member, "lever_key": lever_key, "outcome": outcome}
    # `since` is on the member's clock, and no clock is ahead of this one.
    dated = Experiment.objects.alias(day=TruncDate("proposed_at", tzinfo=ZoneInfo("Pacific/Kiritimati")))
    return dated.filter(state__in=TAKING_OVER, day__gte=since, **same)
