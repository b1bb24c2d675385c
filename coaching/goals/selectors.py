"""Each goal's start, now and target. They describe, and claim no cause."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member, User
from accounts.reads import read, read_standing
from accounts.selectors import kinds_shown
from coaching.goals.levels import TRAINING, bound_text
from coaching.goals.measuring import FOUR_WEEKS, RUN_UP, WEEK, Average, Level, TrainingTotal, WeightTrendLevel
from coaching.goals.models import Goal
from coaching.goals.wishes import wished_for
from coaching.good_nights.selectors import hidden_from_viewer
from devices.metrics import (
    DISTANCES,
    EATEN,
    PERIOD,
    YES_NO_OF,
    Metric,
    Unit,
    all_metrics,
    in_order,
    is_tag,
    metric,
    worth_listing,
)
from devices.selectors import DayRow, counted_days, days_between, rows_of, units_of
from devices.selectors.finished import last_finished
from devices.selectors.half_days import without_half_days
from devices.units import Units
from insights.methods.weight import WEIGHT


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
        if self.now.left_out and not self.goal.at_least:
            return False
        return self.now.text == self.target.text or self.direction * (self.now.value - self.target.value) >= 0

    @property
    def gain(self) -> float | None:
        """From the start, positive towards the target. None while start and now are the same days."""
        if not self.start or not self.now or self.start.until == self.now.until:
            return None
        return self.direction * (self.now.value - self.start.value)

    @property
    def left_out(self) -> str:
        """A caution, where a total of training may be too low."""
        what = "distance" if self.goal.metric in DISTANCES else "effort"
        levels = {"The start": None if self.gain is None else self.start, "The latest week": self.now}
        return " ".join(
            f"{when} leaves out {days} day{pluralize(days)} of exercise with no known {what}."
            for when, level in levels.items()
            if level and (days := level.left_out)
        )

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
    first = min(goal.set_on or date.max for goal in goals) - RUN_UP
    finished = last_finished(member)
    rows = days_between(member, first, min(until or date.max, finished + WEEK), kinds)
    whole, units = without_half_days(member, [row for row in rows if row.date <= finished]), units_of(member)
    has_cycle = any(row.values.get(PERIOD) for row in rows) and Kind.CYCLE in member.analysed_kinds
    ending = until if until and until <= finished else None
    # Today's weighing counts, since it will not grow.
    return [
        _progress(goal, rows if goal.metric == WEIGHT else whole, units, has_cycle, ending) for goal in goals
    ]


def progress_seen(member: Member, by: User, until: date | None = None) -> list[Progress]:
    shown = progress_of(member, kinds_shown(member=member, to=by), until)
    hidden = hidden_from_viewer(member, by)
    return [each for each in shown if each.goal.metric not in hidden]


def goal_metrics(member: Member, kinds: Kind = EVERYTHING) -> list[str]:
    """What their open goals are about. It reads no days."""
    return [goal.metric for goal in goals_within(member, kinds) if goal.metric and not goal.reached]


def goal_subjects(member: Member, kinds: Kind = EVERYTHING) -> list[str]:
    """What their goals with a number are about, and then what those in words alone seem to be."""
    goals = sorted(goals_within(member, kinds), key=lambda goal: not goal.metric)
    names = (name for goal in goals if not goal.reached for name in _subjects(goal.metric, goal.text))
    return [name for name in dict.fromkeys(names) if metric(name).needs in kinds]


def _subjects(measured: str, text: str) -> list[str]:
    if measured in DISTANCES:
        return [measured, "exercise_minutes"]  # which is what findings and reviews know of training
    return [measured] if measured else wished_for(text)


def goal_metrics_of(member_ids: Collection[int]) -> defaultdict[int, set[str]]:
    """Each member's `goal_subjects`, in one query. Match them only against what the viewer may see."""
    found = defaultdict[int, set[str]](set)
    for member, measured, text in _open_goals(list(member_ids)):
        for name in _subjects(measured, text):
            found[member] |= {name, YES_NO_OF.get(name, name)}
    return found


@read
def _open_goals(members: list[int]) -> QuerySet[Goal, tuple[int, str, str]]:
    return Goal.objects.filter(member__in=members, reached=False).values_list("member", "metric", "text")


def recorded_lately(member: Member, kinds: Kind) -> list[str]:
    """The metrics of the member's latest four weeks of days."""
    days = counted_days(member)
    rows = rows_of(days.filter(date__in=days.order_by("-date").values("date")[: FOUR_WEEKS.days]), kinds)
    return in_order({name for row in rows for name in worth_listing(row.values)})


def first_recorded(member: Member, kinds: Kind, names: Sequence[str]) -> str:
    """The first of these that they have recorded lately, or else the first."""
    recorded = recorded_lately(member, kinds)
    return min(names, key=lambda name: name not in recorded)


def measures_for_goals(member: Member, by: User) -> tuple[list[Metric], list[Metric]]:
    """Those that the member records, and the rest. Cairn sets no target for the cycle, or for calories."""
    kinds, hidden = kinds_shown(member=member, to=by) & ~Kind.CYCLE, {*hidden_from_viewer(member, by), EATEN}
    recorded = recorded_lately(member, kinds)
    names = dict.fromkeys((*filter(is_tag, recorded), *goal_metrics(member, kinds), *all_metrics()))
    entries = [metric(name) for name in in_order(names) if name not in hidden and metric(name).needs in kinds]
    return [e for e in entries if e.name in recorded], [e for e in entries if e.name not in recorded]


def follows_the_cycle(name: str) -> bool:
    """Nights and feelings, as against what someone does."""
    return metric(name).unit is Unit.SCALE or (metric(name).night and metric(name).unit is not Unit.CLOCK)


def _progress(
    goal: Goal, rows: Sequence[DayRow], units: Units, has_cycle: bool, ending: date | None
) -> Progress:
    assert goal.target is not None and goal.set_on
    name, by_cycle = goal.metric, has_cycle and follows_the_cycle(goal.metric)
    way = WeightTrendLevel if name == WEIGHT else TrainingTotal if name in TRAINING else Average
    levels = way(name, rows, units, target=goal.target, set_on=goal.set_on, by_cycle=by_cycle)
    start, now = levels.start() if goal.start is None else levels.given(goal.start), levels.now(ending)
    between = []
    if start and now and now.until:
        weeks = (now.until - (start.until or goal.set_on)) // WEEK
        between = [levels.level(now.until - back * WEEK) for back in range(weeks - 1, 0, -1)]
    values = [each.value if each and not each.left_out else None for each in between]
    return Progress(goal, start, now, levels.given(goal.target), values, by_cycle)
