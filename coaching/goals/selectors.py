"""Each goal's start, now and target. They describe, and claim no cause."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import fmean, median_low

import numpy as np
from django.db.models import QuerySet

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member, User
from accounts.reads import read, read_standing
from accounts.selectors import kinds_shown
from coaching.goals.levels import TRAINING, bound_text, is_weekly, level_text, near
from coaching.goals.models import Goal
from coaching.goals.wishes import wished_for
from coaching.good_nights.selectors import hidden_from_viewer
from devices.metrics import PERIOD, YES_NO_OF, Metric, Unit, all_metrics, in_order, is_tag, metric
from devices.selectors import DayRow, counted_days, days_between, rows_of, table_of, units_of
from devices.selectors.finished import last_finished
from devices.selectors.half_days import without_half_days
from devices.units import Units
from insights.methods.weight import WEIGHT, trend, without_strays

WEEK, FOUR_WEEKS = timedelta(7), timedelta(28)
FEWEST_FOR_A_RATE = 4  # days. One workout in one known day is not seven a week.


@dataclass(frozen=True)
class Level:
    value: float  # a day's, in the stored unit
    text: str
    until: date | None = None  # the last day that went into it, if it was read from days
    days: int = 0
    sources: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Progress:
    goal: Goal
    start: Level | None  # None until something is recorded
    now: Level | None
    target: Level
    between: Sequence[float | None] = ()  # the level of each week between start and now
    by_cycle: bool = False  # each level takes in a whole menstrual cycle

    @property
    def label(self) -> str:
        return metric(self.goal.metric).label

    @property
    def aim(self) -> str:
        """'at least 7 h'."""
        return f"{bound_text(self.goal.metric, bool(self.goal.at_least))} {self.target.text}"

    @property
    def direction(self) -> int:
        return 1 if self.goal.at_least else -1

    @property
    def met(self) -> bool:
        if self.now is None:
            return False
        return self.now.text == self.target.text or self.direction * (self.now.value - self.target.value) >= 0

    @property
    def gain(self) -> float | None:
        """From the start, positive towards the target. None while start and now are the same days."""
        if not self.start or not self.now or self.start.until == self.now.until:
            return None
        return self.direction * (self.now.value - self.start.value)

    @property
    def sources_differ(self) -> bool:
        """Devices disagree, so a change across two of them may be no change."""
        return bool(
            self.start and self.now and self.start.sources and not self.start.sources & self.now.sources
        )


@read_standing
def goals_of(member: Member) -> QuerySet[Goal]:
    return member.goals.all()


def goals_within(member: Member, kinds: Kind) -> list[Goal]:
    return [goal for goal in goals_of(member) if goal.needs in kinds]


def goals_seen(member: Member, by: User) -> list[Goal]:
    return goals_within(member, kinds_shown(member=member, to=by))


def progress_of(member: Member, kinds: Kind = EVERYTHING, until: date | None = None) -> list[Progress]:
    """Of each open goal with a number, oldest first, as it stood on `until`.

    Words for the member must leave out a goal whose metric is in `hidden_from(member)`.
    """
    goals = [goal for goal in goals_within(member, kinds) if goal.metric and not goal.reached]
    if not goals:
        return []
    first = min(goal.set_on or date.max for goal in goals) - 2 * FOUR_WEEKS
    finished = last_finished(member)
    rows = days_between(member, first, min(until or date.max, finished + WEEK), kinds)
    whole, units = without_half_days(member, [row for row in rows if row.date <= finished]), units_of(member)
    has_cycle = any(row.values.get(PERIOD) for row in rows) and Kind.CYCLE in member.analysed_kinds
    # Today's weighing counts, since it will not grow.
    return [
        _progress(goal, _as_trend(rows) if goal.metric == WEIGHT else whole, units, has_cycle)
        for goal in goals
    ]


def progress_seen(member: Member, by: User) -> list[Progress]:
    shown, hidden = progress_of(member, kinds_shown(member=member, to=by)), hidden_from_viewer(member, by)
    return [each for each in shown if each.goal.metric not in hidden]


def goal_metrics(member: Member, kinds: Kind = EVERYTHING) -> list[str]:
    """What their open goals are about. It reads no days."""
    return [goal.metric for goal in goals_within(member, kinds) if goal.metric and not goal.reached]


def goal_subjects(member: Member, kinds: Kind = EVERYTHING) -> list[str]:
    """As `goal_metrics`, and then what their goals in words alone seem to be about."""
    words = [goal.text for goal in goals_of(member) if not goal.metric and not goal.reached]
    wished = [name for text in words for name in wished_for(text) if metric(name).needs in kinds]
    return list(dict.fromkeys((*goal_metrics(member, kinds), *wished)))


def goal_metrics_of(member_ids: Collection[int]) -> defaultdict[int, set[str]]:
    """Each member's `goal_subjects`, in one query. Match them only against what the viewer may see."""
    found = defaultdict[int, set[str]](set)
    for member, measured, text in _open_goals(list(member_ids)):
        for name in [measured] if measured else wished_for(text):
            found[member] |= {name, YES_NO_OF.get(name, name)}
    return found


@read
def _open_goals(members: list[int]) -> QuerySet[Goal, tuple[int, str, str]]:
    return Goal.objects.filter(member__in=members, reached=False).values_list("member", "metric", "text")


def recorded_lately(member: Member, kinds: Kind) -> list[str]:
    """The metrics of the member's latest four weeks of days."""
    days = counted_days(member)
    rows = rows_of(days.filter(date__in=days.order_by("-date").values("date")[: FOUR_WEEKS.days]), kinds)
    return in_order({name for row in rows for name in row.values})


def measures_for_goals(member: Member, by: User) -> tuple[list[Metric], list[Metric]]:
    """Those that the member records, and the rest. The cycle is nothing to have more or less of."""
    kinds, hidden = kinds_shown(member=member, to=by) & ~Kind.CYCLE, hidden_from_viewer(member, by)
    recorded = recorded_lately(member, kinds)
    names = dict.fromkeys((*filter(is_tag, recorded), *goal_metrics(member, kinds), *all_metrics()))
    entries = [metric(name) for name in in_order(names) if name not in hidden and metric(name).needs in kinds]
    return [e for e in entries if e.name in recorded], [e for e in entries if e.name not in recorded]


def _as_trend(rows: Sequence[DayRow]) -> list[DayRow]:
    """Each weighing gives way to the trend on its day, which is the one figure that every page gives."""
    if not (weighed := [row for row in rows if WEIGHT in row.values]):
        return []
    levels = trend(without_strays(table_of(weighed).columns[WEIGHT]))
    pairs = ((row, levels[(row.date - weighed[0].date).days]) for row in weighed)
    return [row._replace(values={WEIGHT: float(level)}) for row, level in pairs if not np.isnan(level)]


def follows_the_cycle(name: str) -> bool:
    """Nights and feelings, as against what someone does."""
    return metric(name).unit is Unit.SCALE or (metric(name).night and metric(name).unit is not Unit.CLOCK)


def _progress(goal: Goal, rows: Sequence[DayRow], units: Units, has_cycle: bool) -> Progress:
    """A level is a week's average, or its total of training.

    It takes four weeks where one would be luck: for a yes or no, and for what swings with their cycle.
    """
    assert goal.target is not None and goal.set_on
    name, target = goal.metric, goal.target
    by_cycle = has_cycle and follows_the_cycle(name)
    span = FOUR_WEEKS if by_cycle or metric(name).unit is Unit.YES_NO else WEEK
    known = [row for row in rows if name in row.values and row.date >= goal.set_on - 2 * FOUR_WEEKS]

    def given(value: float) -> Level:
        return Level(near(name, value, target), level_text(name, value, units))

    def latest(before: date) -> date:
        """The last day with a value or, for training, the last of the days of rest just after it."""
        last = max((row.date for row in known if row.date < before), default=date.min)
        rested = (row.date for row in rows if name in TRAINING and last < row.date < min(before, last + WEEK))
        return max(rested, default=last)

    def level(until: date) -> Level | None:
        days = [row for row in known if until - span < row.date <= until]
        sources = frozenset(row.sources.get(name, "") for row in days)
        if name in TRAINING and days:
            until, value = min(until, rows[-1].date), sum(row.values[name] for row in days) / WEEK.days
            covered = min((until - rows[0].date).days + 1, WEEK.days)
            total = Level(value, level_text(name, value, units), until, covered, sources)
            return total if covered >= FEWEST_FOR_A_RATE else None
        if len(days) < (FEWEST_FOR_A_RATE if is_weekly(name) else 1):
            return None
        values = [near(name, row.values[name], target) for row in (days[-1:] if name == WEIGHT else days)]
        value = median_low(values) if metric(name).unit is Unit.CLOCK else fmean(values)
        return Level(value, level_text(name, value, units), days[-1].date, len(days), sources)

    start = None if goal.start is None else given(goal.start)
    if known and not start and name == WEIGHT:  # the trend on the goal's day, or else the first weighing
        start = level(max((row.date for row in known if row.date <= goal.set_on), default=known[0].date))
    elif known and not start:
        # The days before the goal was set or, for someone new, their first.
        earliest = max(latest(goal.set_on), known[0].date + span - timedelta(1))
        ends = (earliest, *(row.date for row in known if row.date > earliest))
        start = next(filter(None, map(level, ends)), None)
    now, between = level(latest(date.max)) if known else None, []
    if start and now and now.until:
        weeks = (now.until - (start.until or goal.set_on)) // WEEK
        between = [level(now.until - back * WEEK) for back in range(weeks - 1, 0, -1)]
    levels = [each.value if each else None for each in between]
    return Progress(goal, start, now, given(target), levels, by_cycle)
