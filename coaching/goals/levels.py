"""A goal's levels as people say them. Some are said by the week, though all are stored by the day."""

import numpy as np

from devices.daytable import DayTable, Flags
from devices.metrics import DISTANCES, Unit, metric
from devices.units import Units

# Strava, for one, is silent on a day of rest.
TRAINING = ("exercise_minutes", "training_load", *DISTANCES)
WEEKLY = frozenset({*TRAINING, "alcohol_drinks"})


def days_lacking(name: str, table: DayTable, days: Flags | slice) -> int:
    """Days with exercise of which this measure of training is unknown. A total leaves them out."""
    if name not in TRAINING or "exercise_minutes" not in table.columns:
        return 0
    return int((np.isnan(table.columns[name][days]) & (table.columns["exercise_minutes"][days] > 0)).sum())


def total_text(name: str, table: DayTable, days: Flags | slice, units: Units) -> str:
    """'21.4 km', '21.4 km or more', or nothing where all of it is unknown."""
    total = float(np.nansum(table.columns[name][days]))
    if days_lacking(name, table, days):
        return f"{units.figure(name, total)} or more" if total else ""
    return units.figure(name, total)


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
