from dataclasses import replace

from django.db.models import QuerySet

from accounts.models import User
from coaching.advice.models import TICK, Recommendation, ReusableAdvice, SavedAdvice
from coaching.advice.selectors.own_targets import daily_tick, safe_range, takes_a_target
from devices.units import Units
from insights.catalogue.levers import LEVERS, LEVERS_BY_KEY, Lever
from insights.catalogue.targets import Target
from insights.telling.targets import aim


def library_of(coach: User) -> QuerySet[SavedAdvice]:
    return SavedAdvice.objects.filter(coach=coach).order_by("title", "pk")


def saved_named(coach: User, key: str) -> SavedAdvice | None:
    """By an id as an address gives it."""
    return library_of(coach).filter(pk=key).first() if key.isdecimal() and len(key) < 18 else None


def habits_for_anyone() -> list[Lever]:
    """A bedtime or a length of sleep is set for one member at a time."""
    return [lever for lever in LEVERS if takes_a_target(lever)]


def target_of(advice: ReusableAdvice) -> Target | None:
    if advice.habit == TICK:
        return daily_tick(advice.tick)
    if not advice.habit:
        return None
    span = safe_range(LEVERS_BY_KEY[advice.habit])
    return span if advice.target is None else replace(span, value=advice.target)


def what_is_followed(advice: ReusableAdvice) -> str:
    target, days = target_of(advice), Recommendation(weekdays=advice.weekdays).days
    words = f"Target: {aim(target.lever, target.value, Units())}" if target else "No target"
    return f"{words}, {days}." if days else f"{words}."
