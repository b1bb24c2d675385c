"""A label, or an amount of a lever's habit, as it stands in a sentence."""

from devices.metrics import is_yes_no, metric
from devices.units import Units
from insights.catalogue.levers import HabitReading, Lever


def in_a_sentence(label: str) -> str:
    """In lower case, unless it begins with initials, as "REM sleep" does."""
    return label if label[:2].isupper() else label.lower()


def uncapitalised(label: str) -> str:
    """As `in_a_sentence`, but later capitals stay, as in "time in REM sleep"."""
    return label if label[1:2].isupper() else label[0].lower() + label[1:]


def lever_amount(lever: Lever, value: float, units: Units) -> str:
    if lever.reading is HabitReading.OFF_USUAL:
        return units.difference(lever.habit, value)
    return units.amount(lever.habit, value)


def contrast(lever: Lever, more: float, less: float, units: Units) -> str:
    """The change of habit that an effect is for, from less of it to more."""
    if is_yes_no(lever.habit):
        return f"days with “{metric(lever.habit).label.lower()}” against days without"
    suffix = {HabitReading.WEEK_BEFORE: " in the week before", HabitReading.OFF_USUAL: " from the usual time"}
    amounts = (lever_amount(lever, value, units) + suffix.get(lever.reading, "") for value in (more, less))
    return " against ".join(amounts)
