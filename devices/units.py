"""Stored values in a member's own units and words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from devices.metrics import METRICS, Unit, metric

_QUOTED = re.compile(r"(?<=“)[^“”]+(?=”)")
CUP_MG = 95  # of caffeine in a cup of coffee
POUNDS_PER_KG = 2.2046226218
KM_PER_MILE = 1.609344
_CLOCKS = {name for name, entry in METRICS.items() if entry.unit is Unit.CLOCK}
KILOS = {"kg": 1.0, "lb": 1 / POUNDS_PER_KG, "st": 14 / POUNDS_PER_KG}  # in one of each


def clock_text(minutes: float) -> str:
    """`HH:MM`, for minutes after any midnight."""
    return "{:02d}:{:02d}".format(*divmod(round(minutes) % 1440, 60))


def written(values: Mapping[str, float]) -> dict[str, float | str]:
    """A Day's values as the CSV export and the API give them: clock times as `HH:MM`, and 5 for 5.0."""
    return {
        name: clock_text(value) if name in _CLOCKS else value if value % 1 else int(value)
        for name, value in values.items()
    }


def duration_text(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    if not hours:
        return f"{rest} min"
    return f"{hours} h {rest} min" if rest else f"{hours} h"


@dataclass(frozen=True, slots=True)
class Units:
    imperial: bool = False
    twelve_hour: bool = False
    spellings: Mapping[str, str] = field(default_factory=dict, hash=False)  # their tags, as they wrote them

    def label(self, name: str) -> str:
        return self.spellings.get(name) or metric(name).label

    def spelled(self, text: str) -> str:
        """Only where a tag is quoted or stands alone, since one such as "IT" is also an ordinary word."""
        if not self.spellings:
            return text
        by_label = {metric(name).label.lower(): spelling for name, spelling in self.spellings.items()}
        if (alone := by_label.get(text.lower())) and alone != text.lower():
            return alone
        return _QUOTED.sub(lambda quoted: by_label.get(quoted[0].lower(), quoted[0]), text)

    def scale(self, name: str) -> tuple[float, float, str]:
        """(factor, offset, symbol) that turn a stored value into the shown one."""
        entry = metric(name)
        if self.imperial and entry.unit is Unit.KG:
            return POUNDS_PER_KG, 0, "lb"
        if self.imperial and entry.unit is Unit.KM:
            return 1 / KM_PER_MILE, 0, "mi"
        if self.imperial and entry.unit is Unit.CELSIUS:
            return 1.8, 32, "°F"
        return 1, 0, entry.noun or entry.unit.value

    def amount(self, name: str, value: float) -> str:
        """A level: '7 h 20 min', '23:10', '8,400 steps', '64.4 °F'."""
        unit = metric(name).unit
        if unit is Unit.CLOCK:
            return self._clock(value)
        if unit is Unit.MINUTES:
            return duration_text(value)
        if unit is Unit.YES_NO:
            return {0.0: "no", 1.0: "yes"}.get(value, f"{value:.0%} of days")
        factor, offset, symbol = self.scale(name)
        return _number(value * factor + offset, metric(name).decimals, symbol)

    def figure(self, name: str, value: float) -> str:
        """A level beside its label, which says the rest: '8,400' for Steps, '3 of 5' for Stress."""
        entry, (digits, _, _) = metric(name), (amount := self.amount(name, value)).partition(" ")
        if entry.unit is Unit.SCALE:
            return f"{digits} of {entry.high:g}"
        return digits if entry.noun and entry.noun.split()[0] in entry.label.lower() else amount

    def difference(self, name: str, change: float) -> str:
        """The size of a change, without its sign: '25 min', '1.8 °F', '4 percentage points'."""
        entry, size = metric(name), abs(change)
        if entry.unit in (Unit.CLOCK, Unit.MINUTES):
            return duration_text(size) if size >= 0.95 else _number(size, 1, "min")
        if entry.unit is Unit.YES_NO:
            return _number(size * 100, 0, "percentage points")
        if entry.unit is Unit.PERCENT:
            return _number(size, int(size < 1), "percentage points")
        factor, _, symbol = self.scale(name)
        return _number(size * factor, entry.decimals, symbol)

    def _clock(self, minutes: float) -> str:
        if not self.twelve_hour:
            return clock_text(minutes)
        hour, minute = divmod(round(minutes) % 1440, 60)
        return f"{hour % 12 or 12}:{minute:02d} {'am' if hour < 12 else 'pm'}"


def _number(value: float, decimals: int, symbol: str) -> str:
    digits = f"{value:z,.{decimals}f}".removesuffix(".0")
    if digits == "1":
        symbol = re.sub(r"(?<=ss|ch|sh)es$|(?<=\w\w[^s])s$", "", symbol)  # 1 glass, 1 drink, but 1 ms
    return digits + symbol if symbol == "%" else f"{digits} {symbol}"
