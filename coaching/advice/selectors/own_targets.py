"""The targets that a coach can set in advice of their own."""

from dataclasses import replace

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.refusal import Refused
from accounts.selectors import kinds_shown
from coaching.advice.selectors.restrictions import closed_topics
from devices.metrics import TAG_PREFIX, Unit, is_yes_no, metric, tag_name
from devices.selectors.measures import tracked_measures
from insights.catalogue.hypotheses import own_levers
from insights.catalogue.levers import LEVERS, LEVERS_BY_KEY, NOTES, Lever, lever_of
from insights.catalogue.tags import objection
from insights.catalogue.targets import Target
from insights.catalogue.topics import topic_of

_HARD_DAY: tuple[float, float] = (100, 2000)  # the metric's own range would let a target forbid all training
_CUT_OFFS = ("late_caffeine", "late_exercise")  # the plan gives a time for these, after which there is none
_ALSO_AN_AMOUNT = ("tag:alcohol", "tag:caffeine", "tag:late_caffeine", "tag:late_meal")


def habits_to_aim_at(member: Member, coach: User) -> list[Lever]:
    shared = kinds_shown(member=member, to=coach)
    own = member.tag_levers.all() if Kind.HABITS in shared else ()
    tags = [lever_of(each.tag, each.healthy) for each in own if not objection(each.tag, each.healthy)]
    tags += own_levers(name for name in tracked_measures(member) if metric(name).needs in shared)
    closed = closed_topics(member)
    return [
        lever for lever in (*filter(takes_a_target, LEVERS), *tags) if topic_of(lever.habit).key not in closed
    ]


def safe_range(lever: Lever) -> Target:
    """With no data to go by, it is the lever's whole range. The coach states the value."""
    habit = metric(lever.habit)
    if is_yes_no(habit.name) or lever.key in _CUT_OFFS:
        value = float(lever.healthy > 0)
        return Target(lever, value, value, value)
    if lever.spaces_out:
        low, high = _HARD_DAY
    elif lever.healthy > 0:
        low, high = max(habit.low, 1), lever.limit or habit.high
    else:
        low, high = lever.limit or habit.low, lever.ceiling or habit.high
    return Target(lever, low, low, high)


def daily_tick(name: str) -> Target:
    """A tick is a tag, so it is logged, asked about and followed up like any other habit."""
    if (tag := tag_name(name)) == TAG_PREFIX:
        raise Refused("Name what they tick, such as “Evening stretch”.")
    if tag in LEVERS_BY_KEY:
        raise Refused("Cairn knows that habit already. Choose it from the list, or use another name.")
    if reason := objection(tag, 1):
        raise Refused(f"A tick cannot have that name. {reason}")
    return Target(replace(lever_of(tag, 1), title=" ".join(name.split())), 1, 1, 1)


def takes_a_target(lever: Lever) -> bool:
    unit = metric(lever.habit).unit
    if lever.adds_time_in_bed:  # only a member's own nights can say that it is safe, and how far
        return False
    return lever not in NOTES and lever.key not in _ALSO_AN_AMOUNT and unit is not Unit.SCALE
