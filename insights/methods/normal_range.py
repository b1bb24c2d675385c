"""A member's own normal range, and a run of nights outside it.

The range is made of percentiles, so that it fits skewed values and holds what recurs, such as short weekend
nights or a roster. Nights resemble their neighbours, so three in a row outside it are not rare by
themselves: a run must also lie far from the usual.

Cairn's own method: see docs/methods.md. Ranges are in each metric's stored unit, and runs in nights.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from devices.daytable import DayTable, Floats
from insights.methods.cycle import swing_bounds

# These values were chosen by judgement.
BASELINE_DAYS, FEWEST_NIGHTS = 60, 21
SHARES = np.array([0.1, 0.5, 0.9])
SHORTEST_RUN, LONGEST_RUN = 3, 21  # nights; by the longest, the change has become the member's normal
LONGEST_GAP = 2  # unrecorded nights inside a run
FAR = 1.4  # widths of the range, about 3.6 deviations: how far a run lies for its length


@dataclass(frozen=True)
class Watch:
    direction: int  # the way that is a worry: +1 for high, -1 for low
    least: float  # the smallest departure worth a coach's time, in the stored unit


WATCHED = {
    "sleep_minutes": Watch(-1, 45),
    "in_bed_minutes": Watch(-1, 45),  # for a member whose device does not tell sleep from lying awake
    "hrv_ms": Watch(-1, 4),
    "resting_hr": Watch(1, 4),
}


@dataclass(frozen=True)
class Departure:
    metric: str
    first: int  # rows of the table
    last: int
    nights: int
    level: float  # the run's median
    low: float  # the normal range when the run began
    high: float
    by_phase: bool = False  # whether the range is that of the phase of their menstrual cycle


def normal_ranges(table: DayTable, name: str) -> Floats:
    """For each row: the low end, middle and high end of the days before it. NaN while they are too few.

    A new device is a change of level, so each day is compared only with days from its own source.
    The range follows the menstrual cycle, and spans both phases on a day that may be in either.
    """
    least, likeliest, most = swing_bounds(table, name)
    level = _ranges_by_source(table, name, table.columns[name] - likeliest)
    return level + np.column_stack([least, likeliest, most])


def _ranges_by_source(table: DayTable, name: str, values: Floats) -> Floats:
    if name not in table.sources:
        return _percentiles_before(values)
    sources = table.sources[name]
    last_known = np.maximum.accumulate(np.where(sources >= 0, np.arange(len(table)), 0))
    ranges = np.full((len(table), len(SHARES)), np.nan)
    for source in np.unique(sources[sources >= 0]):
        rows = sources[last_known] == source
        ranges[rows] = _percentiles_before(np.where(sources == source, values, np.nan))[rows]
    return ranges


def departures(table: DayTable) -> list[Departure]:
    """The runs that last up to the latest night of each watched metric."""
    found = {name: _departure(table, name) for name in WATCHED if name in table.columns}
    in_bed, asleep = found.get("in_bed_minutes"), table.columns.get("sleep_minutes")
    if in_bed and asleep is not None and not np.isnan(asleep[in_bed.last]):
        del found["in_bed_minutes"]
    return [run for run in found.values() if run]


def _departure(table: DayTable, name: str) -> Departure | None:
    watch, rows = WATCHED[name], np.flatnonzero(~np.isnan(table.columns[name]))[-LONGEST_RUN:]
    if name in table.sources:  # leave out a stray night from another source, but follow a new device
        sources = table.sources[name][rows]
        rows = rows[sources == np.bincount(sources[-SHORTEST_RUN:]).argmax()]
    least, likeliest, most = swing_bounds(table, name)
    swing = most if watch.direction > 0 else least  # a day in doubt gets the benefit of it
    recorded = table.columns[name]
    ranges = _ranges_by_source(table, name, recorded - likeliest)
    for start in range(len(rows) - SHORTEST_RUN + 1):
        run = rows[start:]
        values, (low, usual, high) = (recorded - swing)[run], ranges[run[0]]
        if not (values > high if watch.direction > 0 else values < low).all():
            continue
        level = float(np.median(values))
        before = (recorded - likeliest)[: run[0]][-BASELINE_DAYS:]
        far = max(watch.least, FAR * (high - low) * _wander(before, len(run)))
        if abs(level - usual) >= far and np.diff(run).max() <= LONGEST_GAP + 1:
            told = float(np.median(recorded[run]))
            ends = float(low + (told - level)), float(high + (told - level))
            return Departure(name, int(run[0]), int(run[-1]), len(run), told, *ends, bool(swing.any()))
    return None


def _wander(before: Floats, nights: int) -> float:
    """The deviation of the mean of so many nights over that of one, if each echoes the last as these did.

    It is near 1 for a series that the vendor has smoothed, such as Fitbit's resting heart rate.
    """
    centred = before - np.nanmean(before)
    pairs = centred[1:] * centred[:-1]
    known = pairs[~np.isnan(pairs)]
    echo = np.clip(known.sum() / (len(known) * np.nanvar(before) or 1), 0, 1)
    apart = abs(np.subtract.outer(np.arange(nights), np.arange(nights)))
    return float(np.sqrt(np.mean(echo**apart)))


def _percentiles_before(values: Floats) -> Floats:
    # One sort for all windows, with NaN last: `nanpercentile` would loop over them in Python.
    padded = np.concatenate([np.full(BASELINE_DAYS, np.nan), values[:-1]])
    windows = np.sort(sliding_window_view(padded, BASELINE_DAYS))
    counts = (~np.isnan(windows)).sum(axis=1, keepdims=True)
    places = SHARES * np.maximum(counts - 1, 0)
    below, above = (np.take_along_axis(windows, to(places).astype(int), 1) for to in (np.floor, np.ceil))
    return np.where(counts >= FEWEST_NIGHTS, below + (above - below) * (places % 1), np.nan)
