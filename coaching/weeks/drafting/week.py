"""All that a draft may know of a week: only what the member shares, and is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
from django.db.models import QuerySet

from accounts.kinds import Kind
from accounts.models import Member
from accounts.reads import read
from coaching.advice.gate import open_advice
from coaching.advice.models import Recommendation
from coaching.advice.selectors.restrictions import closed_topics, covered_by, restricted_topics
from coaching.advice.selectors.state import against_a_schedule
from coaching.goals.selectors import follows_the_cycle, goal_subjects, goals_within, progress_of
from coaching.good_nights.selectors import hidden_from
from coaching.plan.selectors.tonight import plan_choices
from coaching.questions.selectors import standing_of
from coaching.schedules.selectors import nights_of
from coaching.trials.models import Experiment
from coaching.trials.selectors.current import under_test
from coaching.trials.selectors.stretch import Stretch, pauses_during
from coaching.weeks.drafting.words import TOTALLED, share
from coaching.weeks.models import WeeklyReview
from coaching.weeks.selectors import recorded_day, reviewed_kinds
from coaching.weight.selectors import WeightTrend, weight_trend
from devices.daytable import unwrap_clock
from devices.metrics import in_order, kinds_of, worth_listing
from devices.selectors import DayRow, days_between, table_of, units_of
from devices.selectors.cycle import phases_within
from devices.selectors.finished import last_finished
from devices.selectors.half_days import without_half_days
from devices.selectors.schedule import open_schedule
from insights.catalogue.families import FAMILIES
from insights.catalogue.levers import HabitReading, lever_of
from insights.catalogue.topics import topic_of
from insights.methods.weight import WEIGHT
from insights.selectors import current_choices, switched_off_keys

WEEK, SIX_DAYS = timedelta(7), timedelta(6)
FEWEST_DAYS = 3  # on each side of a comparison
# What a review leads with, where the member records it. Weight is told only as a goal.
TOLD = (
    *("sleep_minutes", "steps", "energy", "exercise_minutes", "night_rating", "training_load", "mood"),
    *("readiness", "stress", "soreness", "sleep_latency_minutes", "in_bed_minutes", "alcohol_drinks"),
    *("caffeine_mg", "screen_minutes", "sleep_quality_pct", "resting_hr", "hrv_ms"),
)
NOT_THEIR_DOING = ("resting_hr", "hrv_ms")


@dataclass(frozen=True)
class Values:
    """One metric over some days."""

    by_day: dict[date, float]
    sources: frozenset[str]

    @classmethod
    def of(cls, name: str, rows: Sequence[DayRow]) -> "Values":
        known = [row for row in rows if name in row.values]
        sources = frozenset(row.sources.get(name, "") for row in known)
        return cls({row.date: row.values[name] for row in known}, sources)

    def __len__(self) -> int:
        return len(self.by_day)

    @property
    def mean(self) -> float:
        return fmean(self.by_day.values())

    def furthest(self, direction: int) -> tuple[date, float]:
        return max(self.by_day.items(), key=lambda item: direction * item[1])


@dataclass(frozen=True)
class Kept:
    advice: Recommendation | None  # None for their sleep schedule
    kept: int = 0
    known: int = 0  # days on which it applied, and the data or the member can say
    by_week: bool = False  # its target is a week's total, so the week counts as one

    @property
    def title(self) -> str:
        if not self.advice:
            return "your sleep schedule"
        if self.advice.family in FAMILIES and self.advice.aim:  # an insight's title names what is amiss
            return f"your target of {self.advice.aim}"
        return f"“{self.advice.title.removeprefix('General advice: ')}”"

    @property
    def words(self) -> str:
        if self.by_week:
            return f"{'kept to' if self.kept else 'recorded too little for'} {self.title} this week"
        return f"kept to {self.title} on {share(self.kept, self.known, self.counted_as)} recorded"

    @property
    def is_a_win(self) -> bool:
        return 2 * self.kept > self.known and (self.by_week or self.kept >= FEWEST_DAYS)

    @property
    def counted_as(self) -> str:
        """A metric that says whether it is kept by the day or by the night."""
        return "" if self.advice else "bedtime"

    @property
    def helped(self) -> bool:
        return bool(self.advice and self.advice.response == "helped")


class Week:
    def __init__(self, review: WeeklyReview) -> None:
        self.member = member = review.member
        self.first, self.last, self.units = review.first, review.ending, units_of(member)
        self._shared = reviewed_kinds(member)
        self._hidden = hidden_from(member)
        # A sleep schedule closes its topics to other steps, but the nights are still described.
        self._untold = restricted_topics(member) | covered_by(plan_choices(member).left_out)
        self.closed = closed_topics(member) | self._untold
        self.schedule, self.choices = open_schedule(member), current_choices()
        self.switched_off = set(switched_off_keys())
        self.pause = next(iter(pauses_during(member, self.first, self.last)), None)

        self._lately = self._rows(self.last - 4 * WEEK, self.last)
        self.rows = [row for row in self._lately if row.date >= self.first]
        self._before = [row for row in self._lately if self.first - WEEK <= row.date < self.first]
        self.lately = table_of(self._lately)
        self.recorded = in_order(
            set().union(*(worth_listing(row.values) for row in self.rows)) - self._hidden
        )

        self.goals = [
            goal
            for goal in goals_within(member, self._shared)
            if not goal.reached and goal.metric not in self._hidden
        ]
        self.progress = [
            each for each in progress_of(member, member.analysed_kinds, self.last) if each.goal in self.goals
        ]
        self.kinds = kinds_of([*self.lately.columns, *(goal.metric for goal in self.goals if goal.metric)])
        self.wanted = [
            name
            for name in goal_subjects(member, self._shared)
            if name not in self._hidden and topic_of(name).key not in self._untold
        ]
        self.advice = [*self._schedule_kept(), *self._kept()]
        standing, experiment = standing_of(member), under_test(member, self.last + timedelta(1))
        self.question = standing if standing and self._draws_on(standing.question.kinds) else None
        self.in_an_experiment = bool(experiment and self._draws_on(experiment.kinds))

    @cached_property
    def told(self) -> list[str]:
        """What may be described, praised or advised on. First come enough days, then what a goal names."""
        names = [name for name in TOLD if name in self.recorded and topic_of(name).key not in self._untold]
        first = self.wanted
        if self.schedule and "sleep_efficiency_pct" in self.recorded and "sleep_quality" not in self._untold:
            names.insert(0, "sleep_efficiency_pct")  # it is what a schedule aims at, while sleep may shorten
            first = ["sleep_efficiency_pct", "sleep_minutes", *first]
        if "sleep_minutes" in self.recorded and "in_bed_minutes" in names:
            names.remove("in_bed_minutes")
        names.sort(key=lambda name: [*first, name].index(name))
        few = {name for name in names if len(self.values(name)) < FEWEST_DAYS}
        few -= set(TOTALLED).intersection(self.wanted)  # two runs are a whole week's
        return sorted(names, key=lambda name: name in NOT_THEIR_DOING or name in few)

    @cached_property
    def weight(self) -> WeightTrend | None:
        """As it stood at the week's end, for someone whose goal it is."""
        return weight_trend(self.member, until=self.last) if WEIGHT in self.wanted else None

    @cached_property
    def phase_shift(self) -> int:
        """1 if this week had clearly more days before a period than the last, -1 if fewer, or else 0."""
        if not any(map(follows_the_cycle, self.told)):
            return 0
        if not (phases := phases_within(self.member, Kind.CYCLE, self.first - WEEK, 2 * WEEK.days)):
            return 0
        before, now = (phases.luteal >= 0.5).reshape(2, -1).sum(axis=1)
        return int(np.sign(now - before)) if abs(now - before) >= FEWEST_DAYS else 0

    def values(self, name: str) -> Values:
        return Values.of(name, self.rows)

    def clock_times(self, name: str) -> list[float]:
        """In order, with 00:30 after 23:30. Empty where they are not to be told."""
        if name not in self.recorded or "timing" in self._untold:
            return []
        return sorted(unwrap_clock(np.array(list(self.values(name).by_day.values()), float)).tolist())

    def before(self, name: str) -> Values | None:
        return self._if_comparable(name, self._before)

    def start(self, name: str) -> Values | None:
        if any(each.by_cycle and each.goal.metric == name for each in self.progress):
            return None  # its goal has another start, of four weeks
        return self._if_comparable(name, self._start)

    @cached_property
    def start_day(self) -> date:
        """The first day of the first week that a coach reviewed, or else of their records."""
        if sent := _first_sent.first(self.member, self.first):
            return sent.first
        first = recorded_day(self.member, latest=False) or self.first
        # The history that they brought with them is from before the start.
        came = _first_import.first(self.member)
        joined = came.astimezone(self.member.zone).date() if came else date.max
        return max(first, joined) if joined <= self.last else first

    @property
    def is_first(self) -> bool:
        return self.start_day >= self.first

    @cached_property
    def _start(self) -> list[DayRow]:
        return self._rows(self.start_day, min(self.start_day + SIX_DAYS, self.first - timedelta(1)))

    def _draws_on(self, kinds: int) -> bool:
        """Whether they are shared, in which case the review now rests on them too."""
        if shared := Kind(kinds) in self._shared:
            self.kinds |= kinds
        return shared

    def _if_comparable(self, name: str, rows: Sequence[DayRow]) -> Values | None:
        """Devices disagree, so a change across two of them may be no change."""
        now, then = self.values(name), Values.of(name, rows)
        return then if min(len(now), len(then)) >= FEWEST_DAYS and now.sources == then.sources else None

    def _rows(self, first: date, last: date) -> list[DayRow]:
        rows = days_between(self.member, first, min(last, last_finished(self.member)), self._shared)
        return without_half_days(self.member, rows)

    def _schedule_kept(self) -> list[Kept]:
        if not self.schedule or not self._draws_on(Kind.SLEEP) or self.schedule.is_paused:
            return []
        nights = [night.kept for night in nights_of(self.member) if self.first <= night.date <= self.last]
        return [Kept(None, nights.count(True), len(nights) - nights.count(None))]

    def _kept(self) -> list[Kept]:
        found, stretch, after = [], None, self.last + timedelta(1)
        tests = _experiments_during(self.member, self.first, self.last)
        for advice in _asked_of(self.member, (bool(self.schedule),)):
            since = advice.released_at.astimezone(self.member.zone).date()
            if since > self.last or not self._draws_on(advice.kinds):
                continue
            if any(each.sets_aside(advice.topic, advice.lever) for each in tests):
                continue  # on half of its days they are asked not to keep to it
            if advice.target is None:
                found.append(Kept(advice))
            elif self._draws_on(kinds_of([advice.habit])):
                # Some targets are set against the days before, such as a usual bedtime.
                stretch = stretch or Stretch(self.member, self.first - 2 * WEEK, after)
                lever = lever_of(advice.lever, advice.direction)
                if by_week := lever.reading is HabitReading.WEEK_BEFORE:
                    # The one day whose week before is this week, if all of it was under the advice.
                    days = stretch.between(max(after, since + WEEK))
                else:
                    days = stretch.between(max(since, self.first), self.last)
                    days &= [weekday in advice.weekdays for weekday in stretch.table.weekdays]
                kept = stretch.adherence(lever, advice.target, days)
                found.append(Kept(advice, kept.kept, kept.known, by_week))
        return found


@read
def _asked_of(member: Member, has_schedule: tuple[bool]) -> QuerySet[Recommendation]:
    """What a sleep schedule has set aside is neither judged nor urged."""
    asked = open_advice(member).defer("chart", "basis").order_by("pk")
    return asked.exclude(against_a_schedule()) if has_schedule[0] else asked


@read
def _experiments_during(member: Member, first: date, last: date) -> QuerySet[Experiment]:
    return member.experiments.filter(start__lte=last, end__gte=first)


@read
def _first_sent(member: Member, before: date) -> QuerySet[WeeklyReview]:
    return member.weekly_reviews.filter(ending__lt=before).exclude(released_at=None).order_by("ending")[:1]


@read
def _first_import(member: Member) -> QuerySet[Any, datetime]:
    return member.imports.order_by("created_at").values_list("created_at", flat=True)[:1]
