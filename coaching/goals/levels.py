"""A goal's levels as people say them. Some are said by the week, though all are stored by the day."""

from devices.metrics import Unit, metric
from devices.units import Units

TRAINING = ("exercise_minutes", "training_load")  # Strava, for one, is silent on a day of rest
WEEKLY = frozenset({*TRAINING, "alcohol_drinks"})


def is_weekly(name: str) -> bool:
    return name in WEEKLY or metric(name).unit is Unit.YES_NO


def level_text(name: str, level: float, units: Units) -> str:
    """'7 h 20 min', '3.5 of 5', '2 h 30 min a week', '1.5 days a week'."""
    if metric(name).unit is Unit.YES_NO:
        days = round(7 * level, 1)
        return f"{days:g} day{'' if days == 1 else 's'} a week"
    if is_weekly(name):
        return f"{units.amount(name, 7 * level)} a week"
    return units.figure(name, level) if metric(name).unit is Unit.SCALE else units.amount(name, level)


def bound_text(name: str, at_least: bool) -> str:
    if metric(name).unit is Unit.CLOCK:
        return "no earlier than" if at_least else "no later than"
    return "at least" if at_least else "at most"


def near(name: str, level: float, target: float) -> float:
    """A clock time moves to within 12 hours of the target, so that 00:30 is later than 23:00."""
    return level - 1440 * round((level - target) / 1440) if metric(name).unit is Unit.CLOCK else level
