"""Everything that a member's nights are adjusted for, as the columns of one penalised regression."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from devices.daytable import DayTable, Floats
from devices.metrics import is_tag
from insights.catalogue.hypotheses import CONFOUNDERS, TIMING
from insights.catalogue.outcomes import BETTER
from insights.catalogue.tags import is_upheaval
from insights.methods.rules import calendar
from insights.methods.rules.regression import FREE, Fit, Term, fit
from insights.methods.rules.rosters import find_roster
from insights.methods.rules.streams import or_zero, standardised, yesterday

# These values were chosen by judgement, with the rules' benchmarks in view (docs/figures.md).
FEWEST_NIGHTS = 10
MOST_OTHER_TAGS = 12

# Starting penalties, as `regression` defines them. Other habits can be held back hard, since `leaks` takes
# out what they then leave behind.
HABIT = 150.0
WEEKDAY = 80.0
ECHO = 10.0
FAINT_ECHO = 150.0
DEVICE = 2.0


@dataclass(frozen=True)
class Design:
    confounders: list[str]  # the metrics in the first columns
    terms: list[Term]
    outcomes: dict[str, Floats]  # as normal scores
    stretches: dict[str, NDArray[np.int64]]  # for each outcome, the device of each day
    roster: int  # the period in days, or 0

    @cached_property
    def fits(self) -> dict[str, Fit]:
        """The regression for each outcome, with its own devices and its own last two nights."""
        return {name: self._fit(name) for name in self.outcomes}

    def _fit(self, name: str) -> Fit:
        own = self.outcomes[name]
        echoes = np.column_stack([yesterday(own), yesterday(own, 2)])
        extra = [Term(_levels(self.stretches[name]), FREE), Term(echoes, np.array([ECHO, FAINT_ECHO]), False)]
        return fit(self.terms + extra, own)


def build_design(table: DayTable) -> Design | None:
    """None where the member has no habit that varies, or too few nights."""
    names = _confounders(table)
    present = [
        name for name in BETTER if name in table.columns and _varies(table.columns[name], FEWEST_NIGHTS)
    ]
    if not names or not present:
        return None
    stretches = {name: calendar.stretches(table.columns[name], table.sources.get(name)) for name in present}
    outcomes = {name: calendar.scores_within(table.columns[name], stretches[name]) for name in present}
    nights = np.column_stack([BETTER[name] * outcomes[name] for name in present])
    recorded = np.column_stack([standardised(table.columns[name]) for name in names])
    weekdays = np.eye(7)[table.weekdays]
    # Free days and free nights are often not the same two.
    free_days, free_nights = (calendar.weekend(streams, weekdays) for streams in (recorded, nights))
    weekends = [free_days] if (free_days == free_nights).all() else [free_days, free_nights]
    habits = _filled(recorded, free_days)
    sure = np.array([is_upheaval(name) or name in TIMING for name in names])
    roster = find_roster(recorded, nights, weekdays)
    terms = [
        Term(habits, np.where(sure, FREE, HABIT), together=False),
        Term(yesterday(habits), np.where(sure, ECHO, FAINT_ECHO), together=False),
        Term(yesterday(or_zero(nights).mean(axis=1, keepdims=True)), ECHO),
        Term(np.column_stack(weekends), FREE),
        Term(weekdays, WEEKDAY),
        Term(*calendar.drift(len(table))),
        Term(roster.columns, FREE),
    ]
    terms += [Term(_levels(table.sources[name]), DEVICE) for name in names if name in table.sources]
    return Design(names, terms, outcomes, stretches, roster.period)


def _levels(numbers: NDArray[np.int64]) -> Floats:
    return np.asarray(numbers[:, None] == np.arange(numbers.max() + 1), np.float64)


def _confounders(table: DayTable) -> list[str]:
    """The catalogue's confounders that the member records, then the other tags that vary most."""
    varied = [name for name, stream in table.columns.items() if name in CONFOUNDERS or is_tag(name)]
    varied = [name for name in varied if _varies(table.columns[name], 5)]
    named = [name for name in varied if name in CONFOUNDERS or is_upheaval(name)]
    return named + table.most_varied([name for name in varied if name not in named], MOST_OTHER_TAGS)


def _varies(stream: Floats, fewest: int) -> bool:
    known = stream[~np.isnan(stream)]
    return len(known) >= fewest and bool(known.min() < known.max())


def _filled(habits: Floats, weekend: Floats) -> Floats:
    """Guess each unrecorded habit from the same day's others, so that no night is dropped for a gap."""
    streams = np.column_stack([habits, standardised(weekend)])
    unknown, filled = np.isnan(streams), or_zero(streams)
    counts = (~unknown).sum(axis=0)
    likeness = filled.T @ filled / np.sqrt(np.outer(counts, counts))
    precision = np.linalg.inv(likeness + np.eye(len(counts)) * 10 / counts)
    gaps = np.flatnonzero(unknown.any(axis=0))
    for column in np.tile(gaps, 3):  # Gauss-Seidel towards the conditional mean
        filled[:, column] -= unknown[:, column] * (filled @ precision[column]) / precision[column, column]
    return filled[:, :-1]
