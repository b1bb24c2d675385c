"""Poor sleep on three nights a week for three months: a reason to suggest a doctor, and no diagnosis.

Cairn's own method: see docs/methods.md. Limits are in minutes, or in percent for efficiency.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from devices.daytable import DayTable, Flags, Floats


class Limit(NamedTuple):
    direction: int  # +1 where a night above the value is poor, -1 where one below is
    value: float
    words: str


# Three nights a week for three months, and 30 minutes to fall asleep, are the usual marks of trouble
# sleeping. The other limits were chosen by judgement.
# Adults are advised 7 hours at 85% efficiency. Wearables put so many ordinary nights just under both that
# a poor night has to fall well short.
LIMITS = {
    "sleep_latency_minutes": Limit(1, 30, "over 30 minutes to fall asleep"),
    "sleep_efficiency_pct": Limit(-1, 80, "asleep for under 80% of the time in bed"),
    "sleep_minutes": Limit(-1, 360, "under 6 hours asleep"),
    "in_bed_minutes": Limit(-1, 360, "under 6 hours in bed"),
}
MONTHS, MONTH_DAYS = 3, 30
FEWEST_NIGHTS = 14  # recorded in each month
SHARE = 3 / 7


@dataclass(frozen=True)
class Pattern:
    first: int  # rows of the table
    last: int
    poor: int
    recorded: int
    mostly: str  # the metric that made the most nights poor


def poor_nights(table: DayTable) -> Floats:
    """For each row: 1 for a poor night, 0 for any other, NaN where nothing is known."""
    poor = np.full(len(table), np.nan)
    for breached in _breaches(table).values():
        poor = np.fmax(poor, breached)
    return poor


def restless_nights(table: DayTable) -> Flags:
    """Known to be broken or slow to start, whatever their length."""
    names = ("sleep_latency_minutes", "sleep_efficiency_pct", "sleep_minutes", "in_bed_minutes")
    latency, efficiency, asleep, in_bed = (table.columns.get(n, np.full(len(table), np.nan)) for n in names)
    least = LIMITS["sleep_efficiency_pct"].value
    broken = np.where(np.isnan(efficiency), 100 * asleep < least * in_bed, efficiency < least)
    return np.asarray(broken | (latency > LIMITS["sleep_latency_minutes"].value))


def lasting_poor_sleep(table: DayTable) -> Pattern | None:
    """The pattern must hold in each month up to the latest night, so that one bad spell is not enough."""
    poor = poor_nights(table)
    end = int(np.flatnonzero(~np.isnan(poor)).max(initial=-1)) + 1
    start = end - MONTHS * MONTH_DAYS
    if start < 0:
        return None
    months = poor[start:end].reshape(MONTHS, MONTH_DAYS)
    recorded, counts = (~np.isnan(months)).sum(axis=1), np.nansum(months, axis=1)
    if (recorded < FEWEST_NIGHTS).any() or (counts < SHARE * recorded).any():
        return None
    breaches = _breaches(table)
    mostly = max(breaches, key=lambda name: np.nansum(breaches[name][start:end]))
    return Pattern(start, end - 1, int(counts.sum()), int(recorded.sum()), mostly)


def _breaches(table: DayTable) -> dict[str, Floats]:
    return {
        name: np.where(np.isnan(values), np.nan, limit.direction * (values - limit.value) > 0)
        for name, limit in LIMITS.items()
        if (values := table.columns.get(name)) is not None
    }
