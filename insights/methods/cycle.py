"""What the menstrual cycle does to a member's other data, so that it is not put down to anything else."""

import numpy as np
from numpy.typing import NDArray

from devices.daytable import DayTable, Flags, Floats
from devices.metrics import PERIOD

# These values were chosen by judgement.
FEWEST_A_PHASE = 10  # days
DRIFT_DAYS = 59  # two cycles, so that the local level holds little of the cycle itself
ECHO = 2.0  # days resemble their neighbours, which about doubles the variance of a phase's mean
CLEAR = 2.0  # standard errors, below which a gap is left alone
LIKELY = 0.8  # the chance at which a day of an unfinished cycle counts for a phase
POSSIBLE = 0.05
STRONG = 0.7  # deviations between the phases, from which a day put in the wrong one can make a false rule
TURNING = (11, 15)  # days before a period, among which the luteal phase mostly begins
FEW_UNKNOWN = 0.5  # of the days. With more, leaving them out would cost most of a history


def luteal_marks(table: DayTable) -> Floats:
    """1 or 0, and NaN where the phase is unknown or in doubt."""
    if not table.phases:
        return np.full(len(table), np.nan)
    chance = table.phases.luteal
    return np.where(chance >= LIKELY, 1, np.where(chance <= 1 - LIKELY, 0, np.nan))


def has_phases(table: DayTable) -> bool:
    marks = luteal_marks(table)
    return bool(min((marks == 1).sum(), (marks == 0).sum()) >= FEWEST_A_PHASE)


def cycle_metrics(table: DayTable) -> list[str]:
    """What a finding that allows for the phase was also made from, so that consent must cover it."""
    return [PERIOD] if has_phases(table) else []


def phase_columns(table: DayTable) -> tuple[Floats, Floats] | None:
    """For a regression: the phase itself, and finer stretches, since phases differ in length."""
    if not table.phases or not has_phases(table):
        return None
    luteal, since, until = table.phases.luteal, table.phases.since, table.phases.until
    phase = np.column_stack([np.nan_to_num(luteal), np.isnan(luteal)])
    finer = [since < days for days in (2, 5, 14)] + [until <= days for days in (3, 7, 10, 12, 14, 16)]
    return phase, np.column_stack(finer).astype(float)


def without_doubtful_days(table: DayTable, scores: Floats) -> Floats:
    """Where the phase moves these normal scores strongly, the days that may be in either become unknown."""
    if not table.phases or abs(luteal_gap(table, scores)) < STRONG:
        return scores
    chance, until = table.phases.luteal, table.phases.until
    doubtful = (until >= TURNING[0]) & (until <= TURNING[1]) | (abs(chance - 0.5) < 0.5 - POSSIBLE)
    if np.isnan(chance).mean() < FEW_UNKNOWN:
        doubtful |= np.isnan(chance)
    return np.where(doubtful, np.nan, scores)


def luteal_gap(table: DayTable, values: Floats, sources: NDArray[np.int64] | None = None) -> float:
    """How much higher these values are in the luteal phase, in their unit. 0 unless that is clear."""
    marks = luteal_marks(table)
    known = np.isfinite(values) & np.isfinite(marks)
    if min((marks[known] == side).sum() for side in (0, 1)) < FEWEST_A_PHASE:
        return 0.0
    level, phase = np.zeros((2, len(table)))
    for source in [None] if sources is None else np.unique(sources[known]):
        rows = known if source is None else known & (sources == source)
        level[rows] = _about_local_level(values.clip(*np.quantile(values[rows], [0.02, 0.98])), rows)
        phase[rows] = _about_local_level(marks, rows)
    if (information := phase @ phase) < 1:
        return 0.0
    gap = level @ phase / information
    variance = ECHO * np.var((level - gap * phase)[known]) / information
    return float(gap) if gap**2 > CLEAR**2 * variance else 0.0


def cycle_swing(table: DayTable, values: Floats, sources: NDArray[np.int64] | None = None) -> Floats:
    """For each day, what its phase adds to the average of these values. All 0 where that is unclear."""
    if not table.phases or not (gap := luteal_gap(table, values, sources)):
        return np.zeros(len(table))
    swing: Floats = gap * np.nan_to_num(table.phases.luteal - np.nanmean(table.phases.luteal))
    return swing


def swing_bounds(table: DayTable, name: str) -> tuple[Floats, Floats, Floats]:
    """The least, the likeliest and the most that each day's phase adds, where it may be either phase."""
    if not table.phases or not (gap := luteal_gap(table, table.columns[name], table.sources.get(name))):
        return np.zeros(len(table)), np.zeros(len(table)), np.zeros(len(table))
    unknown = np.isnan(table.phases.luteal)
    chance = np.where(unknown, np.nanmean(table.phases.luteal), table.phases.luteal)
    ends = gap * np.where(unknown, chance, [chance > POSSIBLE, chance >= 1 - POSSIBLE])
    return ends.min(axis=0), gap * chance, ends.max(axis=0)


def _about_local_level(values: Floats, rows: Flags) -> Floats:
    def moving_sum(stream: Floats) -> Floats:
        return np.convolve(stream, np.ones(DRIFT_DAYS))[DRIFT_DAYS // 2 :][: len(stream)][rows]

    return values[rows] - moving_sum(np.where(rows, values, 0)) / moving_sum(rows.astype(float))
