"""Everything that a member's nights are adjusted for, as the columns of one penalised regression."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from devices.daytable import DayTable, Floats
from devices.metrics import is_tag, is_yes_no
from devices.own_measures import is_own, own_measure
from insights.catalogue.hypotheses import CONFOUNDERS, TIMING, Hypothesis
from insights.catalogue.outcomes import ASLEEP, BETTER, OUTCOMES
from insights.catalogue.tags import is_upheaval
from insights.methods.cycle import phase_columns, without_doubtful_days
from insights.methods.rules import calendar
from insights.methods.rules.regression import FREE, Fit, Term, fit
from insights.methods.rules.rosters import find_roster
from insights.methods.rules.streams import or_zero, outcome_stream, standardised, yesterday
from insights.methods.time_in_bed import moved_nights

# These values were chosen by judgement, with the rules' benchmarks in view (docs/figures.md).
FEWEST_NIGHTS = 10
MOST_OTHER_TAGS = MOST_OWN = 12
FEWEST_EVENTS = 5  # of a yes/no outcome

# Starting penalties, as `regression` defines them. Other habits can be held back, since `leaks` takes
# out what they then leave behind.
HABIT = 60.0
WEEKDAY = 80.0
ECHO = 10.0
FAINT_ECHO = 150.0
DEVICE = 2.0
PART_OF_CYCLE = 20.0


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


# By the table's id and the group. Each holds its table, so that the id is not used again.
_built: ContextVar[dict[tuple[object, ...], tuple[DayTable, Design | None]]] = ContextVar("built")


@contextmanager
def designs_built_once() -> Iterator[None]:
    """For one member's mining, whose summary and drafts need the same regressions."""
    token = _built.set({})
    try:
        yield
    finally:
        _built.reset(token)


def build_designs(table: DayTable, hypotheses: Sequence[Hypothesis]) -> list[Design]:
    """As needed: one for the nights, one for the next day's feelings, and one for each own outcome."""
    needed = {pair.outcome for pair in hypotheses if pair.lever.habit in table.columns}
    groups = [
        [name for name, outcome in OUTCOMES.items() if outcome.next_day == next_day]
        for next_day in sorted({OUTCOMES[name].next_day for name in needed if not is_own(name)})
    ]
    groups += [[name] for name in sorted(needed) if is_own(name) and _can_be_tested(table, name)]
    built = _built.get({})
    for group in groups:
        if (id(table), *group) not in built:
            built[id(table), *group] = table, _build(table, group)
    return [design for group in groups if (design := built[id(table), *group][1])]


def _can_be_tested(table: DayTable, name: str) -> bool:
    """For an own outcome. An answer for a whole week may have shaped the day that it is set against."""
    after, that_day = outcome_stream(table, name), table.columns[name]
    known = ~np.isnan(after)
    if 2 * np.count_nonzero(known & ~np.isnan(that_day)) < np.count_nonzero(known):
        return False
    return not is_yes_no(name) or bool(min(np.sum(after == 0), np.sum(after == 1)) >= FEWEST_EVENTS)


def _build(table: DayTable, group: list[str]) -> Design | None:
    """None where the member has no habit that varies, or too few nights."""
    next_day = OUTCOMES[group[0]].next_day
    streams = {name: outcome_stream(table, name) for name in group if name in table.columns}
    streams = {name: stream for name, stream in streams.items() if _varies(stream, FEWEST_NIGHTS)}
    # The feelings before are among the outcomes' own echoes.
    names = [name for name in _confounders(table) if name not in streams or is_own(name)]
    slept = [ASLEEP] if next_day and ASLEEP in table.columns and _varies(table.columns[ASLEEP], 5) else []
    if not (names or slept) or not streams:
        return None
    stretches = {
        name: calendar.stretches(stream, None if OUTCOMES[name].felt else table.sources.get(name))
        for name, stream in streams.items()
    }
    outcomes = {name: calendar.scores_within(stream, stretches[name]) for name, stream in streams.items()}
    nights = np.column_stack([BETTER[name] * scores for name, scores in outcomes.items()])
    recorded = np.column_stack([standardised(table.columns[name]) for name in names + slept])
    weekdays = np.eye(7)[table.weekdays]
    # Free days and free nights are often not the same two.
    free_days, free_nights = (calendar.weekend(streams, weekdays) for streams in (recorded, nights))
    weekends = [free_days] if (free_days == free_nights).all() else [free_days, free_nights]
    habits = _filled(recorded[:, : len(names)], free_days)
    sure = np.array([is_upheaval(name) or name in TIMING or _is_own_outcome(name) for name in names], bool)
    roster = find_roster(recorded, nights, weekdays)
    terms = [
        Term(habits, np.where(sure, FREE, HABIT), together=False),
        Term(yesterday(habits), np.where(sure, ECHO, FAINT_ECHO), together=False),
        Term(yesterday(or_zero(nights).mean(axis=1, keepdims=True)), ECHO),
        Term(np.column_stack(weekends), FREE),
        # Training follows the week far more closely than other habits do, and so do the feelings after it.
        Term(weekdays, FREE if "training_load" in names else WEEKDAY),
        Term(*calendar.drift(len(table))),
        Term(roster.columns, FREE),
        Term(_shifts(table), FREE),
    ]
    if parts := phase_columns(table):
        outcomes = {name: without_doubtful_days(table, scores) for name, scores in outcomes.items()}
        terms += [Term(parts[0], FREE), Term(parts[1], PART_OF_CYCLE)]
    terms += [Term(_levels(table.sources[name]), DEVICE) for name in names + slept if name in table.sources]
    return Design(names, terms, outcomes, stretches, roster.period)


def _shifts(table: DayTable) -> Floats:
    """Late and early shifts that only the clock times show, and the days after them."""
    moved = moved_nights(table)
    shifts = (moved[:, None] == np.unique(moved[moved != 0])).astype(float)
    return np.hstack([shifts, yesterday(shifts)])


def _levels(numbers: NDArray[np.int64]) -> Floats:
    return np.asarray(numbers[:, None] == np.arange(numbers.max() + 1), np.float64)


def _confounders(table: DayTable) -> list[str]:
    """The catalogue's confounders that the member records, then the other tags that vary most."""
    varied = [name for name, stream in table.columns.items() if name in CONFOUNDERS or is_tag(name)]
    varied = [name for name in varied if _varies(table.columns[name], 5)]
    named = [name for name in varied if name in CONFOUNDERS or is_upheaval(name)]
    own = [name for name, stream in table.columns.items() if is_own(name) and _varies(stream, FEWEST_NIGHTS)]
    own.sort(key=lambda name: (not _is_own_outcome(name), np.isnan(table.columns[name]).sum()))
    named += own[:MOST_OWN]
    return named + table.most_varied([name for name in varied if name not in named], MOST_OTHER_TAGS)


def _is_own_outcome(name: str) -> bool:
    """A day of pain moves its habits and its night together, as illness does."""
    return is_own(name) and own_measure(name).is_outcome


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
