"""The small phrases that a draft is made of."""

from datetime import date

from django.utils.formats import date_format

from devices.metrics import Unit, metric
from devices.units import Units
from insights.catalogue.phrases import uncapitalised

# Some sources list these only on the days when they happened, so a week has a total and no average.
TOTALLED = ("exercise_minutes", "training_load", "alcohol_drinks")


def label(name: str) -> str:
    """For the middle of a sentence."""
    words = {"night_rating": "rating of the night", "steps": "step count"}.get(name, metric(name).label)
    return uncapitalised(words)


def count(number: int, name: str = "") -> str:
    """'1 night', '5 days'."""
    return f"{number} {'night' if name and metric(name).night else 'day'}{'' if number == 1 else 's'}"


def share(some: int, known: int, name: str = "") -> str:
    """'all 7 nights', '2 of 5 days'."""
    return f"all {count(known, name)}" if some == known > 2 else f"{some} of {count(known, name)}"


def weekday(day: date, name: str) -> str:
    return date_format(day, "l") + (" night" if metric(name).night else "")


def figure(name: str, value: float, units: Units) -> str:
    """To follow its label: '8,400', '3 out of 5', '7 h 5 min'."""
    words = units.figure(name, value)
    return words.replace(" of ", " out of ") if metric(name).unit is Unit.SCALE else words
