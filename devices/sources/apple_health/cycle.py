"""Cycle Tracking: each day's flow, and contraceptives. Its records of fertility are never read."""

from collections.abc import Iterator
from datetime import date, datetime, tzinfo

from devices.events import Daily
from devices.metrics import PERIOD
from devices.reading.entries import BadEntry
from devices.reading.periods import contraception_during, period_between
from devices.reading.stamps import stamp
from devices.sources.apple_health.fields import own_zone
from devices.sources.apple_health.scan import Element

CONTRACEPTIVE = "Contraceptive"
CYCLE_TYPES = ("MenstrualFlow", CONTRACEPTIVE)
BLEEDING = ("Unspecified", "Light", "Medium", "Heavy")


class CycleTracking:
    def __init__(self, zone: tzinfo) -> None:
        self._zone = zone
        self._days: set[date] = set()
        self._contraceptives: list[tuple[date, date]] = []

    def take(self, element: Element) -> None:
        start, end = (self._time(element, edge) for edge in ("startDate", "endDate"))
        value = element.attributes.get("value", "")
        if element.type == CONTRACEPTIVE:  # Apple does not say whether a coil is hormonal, so all count
            self._contraceptives.append((start.date(), max(start, end).date()))
        elif value.endswith(BLEEDING):
            self._days.update(day.date for day in period_between(start, end))
        elif not value.endswith("None"):
            raise BadEntry("A period record has a flow that Cairn does not know")

    def events(self) -> Iterator[Daily]:
        yield from (Daily(day, {PERIOD: 1}) for day in sorted(self._days))
        yield from contraception_during(self._contraceptives)

    def _time(self, element: Element, edge: str) -> datetime:
        try:
            return stamp(element.attributes[edge], self._zone).astimezone(own_zone(element) or self._zone)
        except (KeyError, ValueError, OverflowError):
            raise BadEntry("A record's start or end is missing or is not a time") from None
