"""A point's time, device and unit."""

from collections.abc import Mapping
from datetime import datetime, tzinfo
from functools import lru_cache

from devices.events import PHONE, WATCH
from devices.reading.entries import BadEntry, JsonObject
from devices.reading.stamps import stamp
from devices.sources.apple_health.fields import named_device


def local_time(text: str, home: tzinfo) -> datetime:
    """On the phone's clock. At home it takes the member's zone, which knows when the clocks change."""
    written = stamp(text, home)
    at_home = written.astimezone(home)
    return at_home if at_home.utcoffset() == written.utcoffset() else written


def device_of(point: JsonObject) -> str:
    return _best_device(point.get("source") or "")


@lru_cache(maxsize=256)
def _best_device(source: str) -> str:
    """The best of those that `source` names, since their order and company change from push to push."""
    names = source.replace("\0", "").split("|")  # PostgreSQL's text cannot hold it
    return min((named_device("", name) for name in names), key=preference)


def preference(device: str) -> tuple[bool, bool, str]:
    return not device.startswith(WATCH), not device.startswith(PHONE), device


def factor(unit: str, units: Mapping[str, float]) -> float:
    if unit not in units:
        raise BadEntry(f"The unit {unit[:20]!r} is not one that Cairn knows here")
    return units[unit]
