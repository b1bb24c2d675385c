"""A member's measurements side by side, cleared of what would fool a comparison."""

from dataclasses import dataclass, replace

import numpy as np

from devices.daytable import DayTable, Flags, Floats
from devices.metrics import NIGHT_SHIFT, is_tag
from devices.own_measures import own_among
from insights.catalogue.measurements import MEASUREMENTS, OFTEN_NONE, Measurement
from insights.catalogue.tags import means_unwell
from insights.methods import cycle

# The 10 days are from the later work of PSVI's authors. The three weeks were chosen by judgement.
FEWEST_DAYS = 10  # on each side of a comparison
DRIFT_DAYS = 21  # whole weeks, so that the local level holds none of the weekly pattern


@dataclass(frozen=True)
class Series:
    """Days × measurements, as one kind of comparison sees them. Unknown days are 0 in every array."""

    measurements: list[Measurement]
    known: Floats  # 1 or 0
    values: Floats  # as recorded: the numbers that are told
    signal: Floats  # what is tested
    noise: Floats  # what gives the test its spread
    persistence: Floats  # by measurement: how much a day's noise resembles that of the day before
    by_phase: Flags  # by measurement: whether the menstrual cycle was evened out

    @property
    def guidelines(self) -> Floats:
        return np.array([entry.guideline or 0.0 for entry in self.measurements])


def days_left_out(table: DayTable, measurement: Measurement) -> list[str]:
    """The tags whose days say nothing of a member's routine: illness, and night shifts for clock times."""
    clock = measurement.topic in ("timing", "regularity")
    return [
        name
        for name, column in table.columns.items()
        if is_tag(name)
        and (marked := np.count_nonzero(column == 1))
        # An illness that is noted on most days is part of the routine.
        and ((means_unwell(name) and marked < len(table) / 3) or (clock and name == NIGHT_SHIFT))
    ]


def column_of(table: DayTable, measurement: Measurement) -> Floats:
    column = table.columns[measurement.changes_in or measurement.name]
    for tag in days_left_out(table, measurement):
        column = np.where(table.columns[tag] == 1, np.nan, column)
    if measurement.name in OFTEN_NONE and _only_when_it_happened(column):
        return np.full_like(column, np.nan)
    if measurement.changes_in:
        return np.abs((np.diff(column, prepend=np.nan) + 720) % 1440 - 720)
    return column


def views(table: DayTable, night: bool) -> dict[str, Series]:
    """The measurements of the day or of the night, by kind of insight. Empty if there are too few days."""
    own = [MEASUREMENTS[each.name] for each in own_among(table.columns) if each.is_mined]
    columns = {
        entry: column
        for entry in (*MEASUREMENTS.values(), *own)
        if entry.night == night
        and (entry.changes_in or entry.name) in table.columns
        and np.isfinite(column := column_of(table, entry)).sum() >= FEWEST_DAYS
    }
    if not columns:
        return {}
    entries, recorded = list(columns), np.column_stack(list(columns.values()))
    known = np.isfinite(recorded).astype(float)
    values, winsorized = np.nan_to_num(recorded), _winsorize(recorded)
    swings = known * np.column_stack(
        [cycle.cycle_swing(table, column, table.sources.get(entry.name)) for entry, column in columns.items()]
    )
    winsorized -= swings

    neighbours = np.maximum(_moving_sum(known), 1)
    local = (winsorized - _moving_sum(winsorized) / neighbours) * known
    by_weekday = np.eye(7)[table.weekdays]
    weekly = by_weekday @ (by_weekday.T @ local / np.maximum(by_weekday.T @ known, 1)) * known
    # Fitting the level and the week uses up some of the noise, which the test must get back.
    count = known.sum(0)
    used = np.minimum((known / neighbours).sum(0) + 6, count - 1)
    noise = (local - weekly) * np.sqrt(count / (count - used))
    persistence = _persistence(noise, known)

    level = winsorized - weekly
    same = known * np.column_stack([_from_latest_source(table, entry) for entry in entries])
    view = Series(entries, known, values, local, noise, persistence, swings.any(axis=0))
    seen = {
        "weekday": view,
        "context": replace(view, signal=local - weekly),
        "period": replace(view, known=same, values=values * same, signal=level * same, noise=level * same),
        "benchmark": replace(view, signal=(winsorized - view.guidelines) * known, noise=level),
    }
    if table.phases:  # the usual local level would take up a third of a monthly wave
        usual = _moving_sum(level, cycle.DRIFT_DAYS) / np.maximum(_moving_sum(known, cycle.DRIFT_DAYS), 1)
        rest = (level - usual) * known
        seen["cycle"] = replace(view, signal=rest + swings, noise=rest, persistence=_persistence(rest, known))
    return seen


def _only_when_it_happened(column: Floats) -> bool:
    """No zeros, and the days come singly rather than in runs."""
    known = np.isfinite(column)
    return not (column == 0).any() and bool((known[1:] & known[:-1]).sum() < 0.75 * known.sum())


def _winsorize(recorded: Floats) -> Floats:
    """Pull in the far tails (beyond 2.5 SD, if normal), so that a typo or one long hike decides nothing."""
    ordered, last = np.sort(recorded, axis=0), np.isfinite(recorded).sum(0) - 1
    tail, each = np.ceil(0.05 * last).astype(int), np.arange(recorded.shape[1])
    low, high = ordered[tail, each], ordered[last - tail, each]
    return np.nan_to_num(np.clip(recorded, low - (high - low) / 4, high + (high - low) / 4))


def _moving_sum(rows: Floats, days: int = DRIFT_DAYS) -> Floats:
    half = days // 2
    total = np.cumsum(np.pad(rows, ((half + 1, half), (0, 0))), axis=0)
    return total[days:] - total[:-days]


def _persistence(noise: Floats, known: Floats) -> Floats:
    """The correlation of neighbouring days. With few neighbours to go by, it is taken to be high."""
    pairs = known[1:] * known[:-1]
    power = (pairs * (noise[1:] ** 2 + noise[:-1] ** 2)).sum(0) / 2
    seen = (noise[1:] * noise[:-1]).sum(0) / np.maximum(power, 1e-12)
    seen += (1 + 3 * seen) / DRIFT_DAYS  # removing a local level biases it down by about this much
    persistence: Floats = np.clip((seen * pairs.sum(0) + 0.8 * 3) / (pairs.sum(0) + 3), 0, 0.95)
    return persistence


def _from_latest_source(table: DayTable, measurement: Measurement) -> Flags:
    """A new device is a step in the level, and no change in the member."""
    sources = table.sources.get(measurement.changes_in or measurement.name)
    if sources is None or not (sources >= 0).any():
        return np.ones(len(table), bool)
    same: Flags = sources == np.bincount(sources[sources >= 0][-14:]).argmax()
    return same
