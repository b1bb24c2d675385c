"""A record's device, times and amount. Each raises BadEntry where the record cannot be read."""

import html
import re
from datetime import datetime, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from devices.events import BY_HAND, PHONE, WATCH
from devices.reading.entries import BadEntry
from devices.reading.stamps import stamp
from devices.sources.apple_health.scan import Element
from devices.units import KILOS

_COUNT = {"count": 1.0, "": 1.0}
# For each type that Cairn reads: what one of each unit is, in the unit of the metric.
UNITS = {
    "StepCount": _COUNT,
    "FlightsClimbed": _COUNT,
    "NumberOfAlcoholicBeverages": _COUNT,
    "RestingHeartRate": {"count/min": 1.0, "bpm": 1.0, "count/s": 60.0},
    "HeartRateVariabilitySDNN": {"ms": 1.0, "s": 1000.0},
    "BodyMass": KILOS | {"g": 0.001},
    "DietaryCaffeine": {"mg": 1.0, "g": 1000.0, "mcg": 0.001},
    "DietaryEnergyConsumed": {"kcal": 1.0, "Cal": 1.0, "cal": 0.001, "kJ": 1 / 4.184},
}
MINUTES = {"min": 1.0, "s": 1 / 60, "sec": 1 / 60, "hr": 60.0, "h": 60.0}
LONGEST_SECONDS = 48 * 3600
# Old records name no hardware, and people rename theirs. "SleepWatch" is an app.
_WATCH = re.compile(r"apple ?watch|(?:^|['’]s? )watch\b", re.IGNORECASE)
_PHONE = re.compile(r"iphone|\bphone\b", re.IGNORECASE)


def device_of(element: Element) -> str:
    hardware = element.attributes.get("device", "")
    by_hand = element.metadata.get("HKWasUserEntered") == "1"
    kind = (
        BY_HAND if by_hand else WATCH if "model:Watch" in hardware else PHONE if "iPhone" in hardware else ""
    )
    return named_device(kind, element.attributes.get("sourceName", ""))


@lru_cache(maxsize=256)
def named_device(kind: str, source_name: str) -> str:
    name = " ".join(html.unescape(source_name).split())
    return (kind or (WATCH if _WATCH.search(name) else PHONE if _PHONE.search(name) else "")) + name


def own_zone(element: Element) -> tzinfo | None:
    return _zone(element.metadata["HKTimeZone"]) if "HKTimeZone" in element.metadata else None


@lru_cache(maxsize=256)
def _zone(name: str) -> tzinfo | None:
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        return None


def times_of(element: Element, zone: tzinfo) -> tuple[datetime, int]:
    """The start, and the length in seconds. The offset as written is only that of the day of the export."""
    try:
        start, end = stamp(element.attributes["startDate"], zone), stamp(element.attributes["endDate"], zone)
        seconds = int((end - start).total_seconds())
        start = start.astimezone(own_zone(element) or zone)
    except (KeyError, ValueError, OverflowError):
        raise BadEntry("A record's start or end is missing or is not a time") from None
    if not 0 <= seconds <= LONGEST_SECONDS:
        raise BadEntry("A record ends before it starts, or more than two days after")
    return start, seconds


def amount(text: str, unit: str, units: dict[str, float]) -> float:
    if unit not in units:
        raise BadEntry("A record is in a unit that Cairn does not know")
    try:
        return float(text.replace(",", ".")) * units[unit]
    except ValueError:
        raise BadEntry("A record's value is not a number") from None
