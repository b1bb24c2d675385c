"""The measures that a practice has defined for itself, for code that knows nothing of Django.

They are rows in the database. Each thread keeps a copy, which it drops at the start of every request, task
and member's mining, and reads again when it is first needed. So all processes see a change at once.
"""

import re
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from accounts.kinds import Kind

OWN_PREFIX = "own:"
NAME_LENGTH = 40


@dataclass(frozen=True, slots=True)
class OwnMeasure:
    name: str  # with its prefix. It never changes: renaming changes the label
    label: str
    is_outcome: bool  # or else a habit
    better: int  # +1 where more is better, else -1
    yes_no: bool = False
    low: float = 0
    high: float = 1
    unit: str = ""  # without one, a range is a scale
    kind: Kind = Kind.HABITS
    medicine: bool = False
    accepted: bool = False
    retired: bool = False

    @property
    def is_mined(self) -> bool:
        """Whether a finding may be about it. Any measure is charted, and allowed for in other findings."""
        return not (self.retired or self.medicine) and (self.is_outcome or self.accepted)

    @property
    def is_attack(self) -> bool:
        """An unwanted yes/no outcome, which may last and change the habits of its days."""
        return self.is_outcome and self.yes_no and self.better < 0


class UnknownMeasure(KeyError):
    def __str__(self) -> str:
        return (
            f"This practice has no measure called {self.args[0]}. It must be defined first, under Measures."
        )


class _Copy(threading.local):
    measures: dict[str, OwnMeasure] | None = None


_copy = _Copy()
_read: Callable[[], Iterable[OwnMeasure]] = tuple


def read_from(source: Callable[[], Iterable[OwnMeasure]]) -> None:
    global _read
    _read = source
    forget_measures()


def forget_measures(**signal: object) -> None:
    _copy.measures = None


def own_measures() -> dict[str, OwnMeasure]:
    """By name, with the retired ones."""
    if _copy.measures is None:
        _copy.measures = {measure.name: measure for measure in _read()}
    return _copy.measures


def is_defined(name: str) -> bool:
    if name not in own_measures():
        forget_measures()  # it may have been defined a moment ago
    return name in own_measures()


def own_measure(name: str) -> OwnMeasure:
    if not is_defined(name):
        raise UnknownMeasure(name)
    return own_measures()[name]


def is_own(name: str) -> bool:
    return name.startswith(OWN_PREFIX)


def own_name(words: str) -> str:
    """'Back pain' and 'own:back_pain' are both `own:back_pain`."""
    words = re.sub(r"^\s*own ?:", "", words.casefold())
    return OWN_PREFIX + re.sub(r"[\W_]+", "_", words).strip("_")


def own_among(names: Iterable[str]) -> list[OwnMeasure]:
    return [own_measure(name) for name in sorted(filter(is_own, names))]


def why_closed(name: str) -> str:
    """Why a measure takes no new entries, or nothing if it does."""
    try:
        measure = own_measure(name)
    except UnknownMeasure as unknown:
        return str(unknown)
    return f"“{measure.label}” ({name}) has been retired by the practice." if measure.retired else ""
