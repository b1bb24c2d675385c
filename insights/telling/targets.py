"""A target in words, and the amounts in a coach's words, so that the two can be held together."""

import math
import re
from dataclasses import replace

from devices.metrics import Unit, is_yes_no, metric
from devices.units import Units
from insights.catalogue.levers import LEVERS_BY_KEY, HabitReading, Lever
from insights.catalogue.phrases import lever_amount
from insights.catalogue.targets import Target
from insights.methods.time_in_bed import evening_minutes

_NUMBER = r"(?<![\d.,:])(\d{1,3}(?:,\d{3})+|\d{1,6}(?:\.\d{1,3})?)[ -]?"
_MINUTES = r"min(?:ute)?s?\b"
_DURATION = rf"{_NUMBER}(?:(h(?:ours?|rs?)?)\b(?: (?:and )?(\d\d?) ?{_MINUTES})?|{_MINUTES})"
_TIME = r"(?<![\d.,:])([012]?\d)(?::([0-5]\d)|(?= ?[ap]m\b))(?: ?([ap])m\b)?"
_SAYS_WHEN = re.compile(r" (before|after|earlier|later)\b")
# Where the lever's own words do not name the days.
_DAYS_WITH = {"tag:screen_in_bed": "nights without a screen in bed", "tag:worked_out": "days with a workout"}


def aim(lever: Lever, value: float, units: Units) -> str:
    """Such as "at least 9,000 steps a day", or "days without alcohol"."""
    habit = metric(lever.habit)
    name = units.spellings.get(habit.name) or habit.label.lower()
    if is_yes_no(habit.name):
        if lever.key in LEVERS_BY_KEY:
            return _DAYS_WITH.get(lever.key) or lever.better.removeprefix("after ")
        return f"days {'with' if lever.healthy > 0 else 'without'} “{name}”"
    if value == 0 and lever.healthy < 0:
        return f"days without {name}"
    amount = lever_amount(lever, value, units)
    if lever.reading is HabitReading.OFF_USUAL:
        return f"a bedtime within {amount} of the usual time"
    if lever.is_a_time:
        return f"a bedtime of {amount} or earlier"
    if lever.spaces_out:
        return f"an easy day after each day of over {amount}"
    bound = f"at {'least' if lever.healthy > 0 else 'most'} {amount}"
    if habit.own:
        return f"{bound} a day for “{name}”"
    if habit.name == "meal_to_bed_minutes":
        return f"{bound} between the last meal and bed"
    if habit.name == "sleep_minutes":
        return f"{bound} of sleep a night"
    if habit.night or habit.unit is Unit.SCALE:
        return f"a {name} level of {bound}" if habit.unit is Unit.SCALE else f"a {name} of {bound}"
    each = "week" if lever.reading is HabitReading.WEEK_BEFORE else "day"
    return f"{bound} a {each}" if habit.noun else f"{bound} of {name} a {each}"


def with_aim(text: str, lever: Lever, value: float, units: Units) -> str:
    return f"{text} Aim for {aim(lever, value, units)}."


def as_stated(action: str, target: Target, units: Units) -> Target | None:
    """For a draft whose words give an amount of their own: that amount, if it is a safe target."""
    stated = _amounts(action, target.lever, units)[0][1]
    return replace(target, value=stated) if target.low <= stated <= target.high else None


def contradiction(text: str, lever: Lever, value: float, units: Units) -> str:
    """An amount of the habit that the text gives, unless it also gives the target."""
    given, value = _amounts(text, lever, units), evening_minutes(value) if lever.is_a_time else value
    return "" if not given or any(_same(amount, value) for _, amount in given) else given[0][0][0]


def retargeted(text: str, lever: Lever, old: float, new: float, units: Units) -> str:
    """The text with the new target wherever it gave the old one, or at its end if it gave no amount."""
    if lever.is_a_time:
        old = evening_minutes(old)
    if _same(old, new):
        return text
    if not (given := _amounts(text, lever, units)):
        return with_aim(text, lever, new, units)
    for match, amount in reversed(given):
        if _same(amount, old):
            text = text[: match.start()] + lever_amount(lever, new, units) + text[match.end() :]
    return text


def _same(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=0.06)  # amounts are shown to one decimal at most


def _amounts(text: str, lever: Lever, units: Units) -> list[tuple[re.Match[str], float]]:
    """Each amount in the habit's unit, as stored."""
    if lever.is_a_time:
        return [(match, _time(match)) for match in re.finditer(_TIME, text, re.IGNORECASE)]
    if metric(lever.habit).unit in (Unit.MINUTES, Unit.CLOCK):
        return [
            (match, _number(match) * (60 if match[2] else 1) + int(match[3] or 0))
            for match in re.finditer(_DURATION, text, re.IGNORECASE)
            # "2 hours before bed" is a time and not an amount, except for the last meal.
            if lever.habit == "meal_to_bed_minutes" or not _SAYS_WHEN.match(text, match.end())
        ]
    factor, offset, symbol = units.scale(lever.habit)
    unit = r"(?:°\s?[CF]?|degrees)" if "°" in symbol else re.escape(symbol.removesuffix("s")) + "s?"
    found = re.finditer(rf"{_NUMBER}(k )?{unit}(?!\w)", text, re.IGNORECASE)
    return [(match, (_number(match) * (1000 if match[2] else 1) - offset) / factor) for match in found]


def _time(match: re.Match[str]) -> float:
    hour = int(match[1]) % 12 + 12 * (match[3].lower() == "p") if match[3] else int(match[1])
    return evening_minutes(60 * hour + int(match[2] or 0))


def _number(match: re.Match[str]) -> float:
    return float(match[1].replace(",", ""))
