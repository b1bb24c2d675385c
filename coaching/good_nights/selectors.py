"""How often a member's nights have been good lately. It describes their data and advises nothing."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from django.db.models import QuerySet

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.reads import read_standing
from coaching.good_nights.models import ScoreChoices
from devices.daytable import DayTable, Flags, Floats
from devices.metrics import EATEN
from devices.selectors import latest_with, recent_table
from devices.selectors.schedule import open_schedule, schedules_of
from insights.facts import Facts, is_rule
from insights.methods.good_night import Beta, chance_of_good_night, from_guess, good_nights
from insights.methods.poor_sleep import restless_nights
from insights.methods.weight import WEIGHT

HALF_LIFE = 28  # nights
CREDIBLE = 0.95
FIRST_NIGHTS = 5  # without a guess to steady it, an estimate from fewer would only alarm
NO_GUESS = Beta(1, 1)
SCORES = frozenset({"sleep_quality_pct", "sleep_efficiency_pct"})


@dataclass(frozen=True)
class GoodNights:
    choices: ScoreChoices
    prior: Beta
    history: dict[date, Beta]  # the posterior after each night, from the first judged to the last
    judged: int
    good: int
    only_in_bed: int  # nights left out, since time in bed is not sleep
    scheduled: int  # nights left out, since a sleep schedule set their length

    @property
    def nights_to_go(self) -> int:
        return max(0, (1 if self.choices.guess_in_ten else FIRST_NIGHTS) - self.judged)

    @property
    def last_night(self) -> date:
        return max(self.history)

    @property
    def posterior(self) -> Beta:
        return self.history[self.last_night]

    @property
    def interval(self) -> tuple[float, float]:
        return self.posterior.interval(CREDIBLE)

    @property
    def at_goal(self) -> float | None:
        """The probability that their true share of good nights is at least their goal, if they set one."""
        goal = self.choices.goal
        return self.posterior.chance_above(goal / 7) if goal else None

    @property
    def four_weeks_before(self) -> Beta | None:
        return self.history.get(self.last_night - timedelta(weeks=4))


def score_choices(member: Member) -> ScoreChoices:
    return _choices.first(member) or ScoreChoices(member=member)


@read_standing
def _choices(member: Member) -> QuerySet[ScoreChoices]:
    return ScoreChoices.objects.filter(member=member)


def scores_hidden(member: Member) -> bool:
    """From the member. Their coach still sees them."""
    return score_choices(member).hidden


def hidden_from(member: Member) -> frozenset[str]:
    """The metrics that the member is not shown."""
    choices = score_choices(member)
    return (SCORES if choices.hidden else frozenset()) | ({WEIGHT, EATEN} if choices.weight_hidden else set())


def hidden_from_viewer(member: Member, viewer: User) -> frozenset[str]:
    """Nothing is hidden from their coach."""
    return hidden_from(member) if member.user_id == viewer.pk else frozenset()


def is_about_hidden_score(facts: Facts | None, member: Member) -> bool:
    """Whether a finding's picture would show the member a score or a weight that they hide."""
    if facts is None:
        return False
    pictured = facts["outcome"] if is_rule(facts) else facts["measurement"]
    return pictured in SCORES | {WEIGHT} and pictured in hidden_from(member)


def judge_nights(member: Member, table: DayTable) -> Floats:
    """The one definition of a good night, for every page: 1, 0 or NaN for each row."""
    choices = score_choices(member)
    asleep, quality = _columns(table, "sleep_minutes", "sleep_quality_pct")
    over = -np.inf if choices.quality_over_pct is None else choices.quality_over_pct
    good = good_nights(asleep, quality, choices.least_asleep_minutes, over) * ~restless_nights(table)
    return np.where(scheduled_nights(member, table), np.nan, good)


def scheduled_nights(member: Member, table: DayTable) -> Flags:
    """A schedule sets a night's length, so keeping to it would count as failing."""
    scheduled = np.zeros(len(table), bool)
    for each in schedules_of(member):
        first, last = np.datetime64(each.first), np.datetime64(each.last or date.max)
        scheduled |= (first <= table.dates) & (table.dates <= last)
    return scheduled


def _columns(table: DayTable, *names: str) -> list[Floats]:
    return [table.columns.get(name, np.full(len(table), np.nan)) for name in names]


def is_worth_a_panel(member: Member) -> bool:
    """Not with no nights, nor beside a schedule, whose own table says how the nights go."""
    recorded = ("sleep_minutes", "in_bed_minutes", "bedtime")
    return not open_schedule(member) and bool(latest_with(member, recorded))


def good_nights_of(member: Member) -> GoodNights:
    """The caller checks that the viewer may see the member's sleep."""
    choices, table = score_choices(member), recent_table(member, kinds=Kind.SLEEP)
    asleep, in_bed, bedtime = _columns(table, "sleep_minutes", "in_bed_minutes", "bedtime")
    good = judge_nights(member, table)
    prior = from_guess(choices.guess_in_ten / 10, choices.guess_nights) if choices.guess_in_ten else NO_GUESS
    judged = np.flatnonzero(~np.isnan(good))
    span = slice(judged[0], judged[-1] + 1) if len(judged) else slice(0)
    posteriors = chance_of_good_night(good[span], prior, HALF_LIFE)
    return GoodNights(
        choices,
        prior,
        dict(zip(table.dates[span].tolist(), posteriors, strict=True)),
        judged=len(judged),
        good=int(np.nansum(good)),
        only_in_bed=int((np.isnan(asleep) & ~(np.isnan(in_bed) & np.isnan(bedtime))).sum()),
        scheduled=int((scheduled_nights(member, table) & ~np.isnan(asleep)).sum()),
    )
