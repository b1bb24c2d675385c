"""Units that people write in a header or beside a number, and lengths of time such as 7:30."""

import re
from collections.abc import Callable, Mapping
from statistics import median

from devices.metrics import Metric, Unit
from devices.own_measures import own_name
from devices.reading.lengths import minutes_in
from devices.units import CUP_MG, KILOS, KM_PER_MILE

Convert = Callable[[float], float]

# These do not last five hours on a usual day, so a column of 12:10 and 45:00 is in minutes and seconds.
SELDOM_HOURS = ("exercise_minutes", "sleep_latency_minutes", "awake_minutes", "nap_minutes")

_SPELLINGS: dict[Unit, dict[str, Convert]] = {
    Unit.MINUTES: {
        "min mins minute minutes minuten minutos minuti minuter m": float,
        "h hr hrs hour hours std stunden heures horas ore uur timmar timer": lambda hours: hours * 60,
        "s sec secs seconds": lambda seconds: seconds / 60,
        "ms": lambda milliseconds: milliseconds / 60_000,
    },
    Unit.KG: {
        "kg kgs kilos kilograms": float,
        "lb lbs pounds": lambda pounds: pounds * KILOS["lb"],
        "st stone": lambda stone: stone * KILOS["st"],
    },
    Unit.KCAL: {"kcal cal cals calories": float, "kj": lambda kilojoules: kilojoules / 4.184},
    Unit.KM: {
        "km kms kilometres kilometers": float,
        "mi mile miles": lambda miles: miles * KM_PER_MILE,
        "m metres meters": lambda metres: metres / 1000,
    },
    Unit.CELSIUS: {"c celsius": float, "f fahrenheit": lambda degrees: (degrees - 32) / 1.8},
    Unit.MG: {"mg": float, "g": lambda grams: grams * 1000, "cup cups": lambda cups: cups * CUP_MG},
    Unit.PERCENT: {"% pct percent": float},
    Unit.BPM: {"bpm": float},
    Unit.MS: {"ms": float},
    Unit.COUNT: {"count": float},
    Unit.SCALE: {"points": float},
}
_CONVERSIONS = {
    (unit, word): convert
    for unit, spellings in _SPELLINGS.items()
    for words, convert in spellings.items()
    for word in words.split()
}
_WITH_UNIT = re.compile(r"(.*\d) ?°? ?([^\W\d]+|%)\.?")
_PAIR = re.compile(r"\d+:\d\d")


def conversion(entry: Metric, word: str) -> Convert | None:
    """From the unit that `word` names to the metric's own. None if it is no unit of this metric."""
    return float if word in ("", entry.noun) else _CONVERSIONS.get((entry.unit, word))


def unit_words(entry: Metric) -> list[str]:
    """The names of the metric's units, in letters."""
    words = [word for unit, word in _CONVERSIONS if unit is entry.unit]
    return list(filter(str.isalpha, [*words, entry.noun]))


def header_words(header: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|%", header.casefold())


def header_unit(entry: Metric, header: str) -> str:
    """The unit that a header ends with, as in 'Weight (lb)' or 'sleep_hours'. Empty if it has none."""
    if entry.own and own_name(header) == entry.name:  # own:quiet_hours may well be in minutes
        return ""
    last = "".join(header_words(header)[-1:])
    return last if conversion(entry, last) else ""


def split_unit(text: str) -> tuple[str, str]:
    """'70,5 kg' is ('70,5', 'kg')."""
    match = _WITH_UNIT.fullmatch(text)
    return (match[1], match[2]) if match else (text, "")


def durations(entry: Metric, texts: Mapping[str, str]) -> dict[str, float]:
    """The minutes in those texts that are written as lengths of time, under the same keys."""
    found = {key: minutes for key, text in texts.items() if (minutes := minutes_in(text)) is not None}
    pairs = {key: minutes for key, minutes in found.items() if _PAIR.fullmatch(texts[key])}
    if entry.name in SELDOM_HOURS and len(pairs) > 1 and median(pairs.values()) >= 5 * 60:
        return found | {key: minutes / 60 for key, minutes in pairs.items()}
    return found
