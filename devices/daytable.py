"""A member's days as arrays: all that insights and rules read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from devices.cycle import Phases
from devices.metrics import Unit, in_order, metric

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class DayTable:
    """One row for every date from the first to the last, with NaN for unknown.

    Clock metrics are unwrapped around the member's usual time, so that 23:30 and 00:30 are an hour apart.
    """

    dates: NDArray[np.datetime64]
    columns: dict[str, Floats]
    # For a metric that more than one source gave: a number for each row's source, -1 where unknown.
    sources: dict[str, NDArray[np.int64]] = field(default_factory=dict)
    phases: Phases | None = None  # of the menstrual cycle, where the viewer may know them
    source_names: dict[str, list[str]] = field(default_factory=dict)  # for each metric, by those numbers

    def __len__(self) -> int:
        return len(self.dates)

    @property
    def weekdays(self) -> NDArray[np.int64]:
        """Monday is 0."""
        return (self.dates.astype(np.int64) + 3) % 7

    def most_varied(self, tags: Iterable[str], count: int) -> list[str]:
        """Those with the most days on their rarer side, which have the most to tell."""
        rarer = {tag: min((self.columns[tag] == side).sum() for side in (0, 1)) for tag in tags}
        return sorted(rarer, key=lambda tag: -rarer[tag])[:count]


def day_table(
    dates: Sequence[date], values: Sequence[dict[str, float]], sources: Sequence[Mapping[str, str]] = ()
) -> DayTable:
    """Build the table from Days in date order."""
    if not dates:
        return DayTable(np.array([], "datetime64[D]"), {})
    rows = np.array([day.toordinal() for day in dates]) - dates[0].toordinal()
    length = int(rows[-1]) + 1
    names = in_order(set().union(*values))
    grid, unknown = np.full((len(names), length), np.nan), dict.fromkeys(names, np.nan)
    cells = chain.from_iterable((unknown | day).values() for day in values)
    grid[:, rows] = np.fromiter(cells, float).reshape(len(rows), len(names)).T
    columns = {
        name: unwrap_clock(column) if metric(name).unit is Unit.CLOCK else column
        for name, column in zip(names, grid, strict=True)
    }
    codes, numbered = {}, _numbered(sources)
    for name, numbers in numbered.items():
        if len(numbers) > 1:
            codes[name] = np.full(length, -1)
            codes[name][rows] = [numbers.get(day.get(name, ""), -1) for day in sources]
    every_date = np.datetime64(dates[0]) + np.arange(length).astype("timedelta64[D]")
    return DayTable(every_date, columns, codes, None, {name: list(each) for name, each in numbered.items()})


def unwrap_clock(minutes: Floats) -> Floats:
    """Move each clock time by whole days to within 12 hours of the circular mean."""
    angles = minutes * (2 * np.pi / 1440)
    usual = np.arctan2(np.nansum(np.sin(angles)), np.nansum(np.cos(angles))) * 1440 / (2 * np.pi) % 1440
    unwrapped: Floats = minutes - 1440 * np.round((minutes - usual) / 1440)
    return unwrapped


def _numbered(sources: Sequence[Mapping[str, str]]) -> dict[str, dict[str, int]]:
    seen: dict[str, dict[str, int]] = {}
    distinct = {id(day): day for day in sources}.values()
    for name, source in sorted(set().union(*(day.items() for day in distinct))):
        numbers = seen.setdefault(name, {})
        numbers[source] = len(numbers)
    return seen
