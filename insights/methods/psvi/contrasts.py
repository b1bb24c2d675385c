"""The comparisons that a member's days allow: which days stand on each side."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from devices.daytable import DayTable, Flags, Floats
from devices.metrics import PERIOD, TAG_PREFIX, is_tag
from insights.catalogue.contexts import DAY_NAMES, KINDS_OF_DAY, LUTEAL, POOR_NIGHTS, WORK, Form, weekend
from insights.catalogue.day_kinds import COLUMN_PREFIX
from insights.catalogue.tags import form_of_tag, topics_implied_by
from insights.methods.cycle import has_phases, luteal_marks
from insights.methods.psvi.series import FEWEST_DAYS

# These values were chosen by judgement, with the insights' benchmarks in view (docs/figures.md).
# Weeks looked back, and each look's share. The short ones notice a pattern that has only just begun.
LOOKS = {53: 1.0, 26: 0.25, 13: 0.1}
PERIODS = {2: 0.8, 3: 0.8, 4: 1.2, 6: 0.6, 8: 0.6}
WEEKS_BEFORE = 8
GUIDELINE_LOOKS = {8: 1.0, 4: 0.3}


@dataclass(frozen=True, slots=True)
class Contrast:
    form: Form
    name_a: str
    name_b: str
    a: Flags
    b: Flags  # no days, for a guideline
    peers: Flags  # the days of b against which a is tested
    weight: float  # its share of the allowance for false findings
    made_from: str = ""  # the stored metric that marks the days, if any
    implies: frozenset[str] = frozenset()  # topics for which a difference would be true by definition

    @property
    def key(self) -> str:
        """The same however far it looks back."""
        if self.form in (Form.PERIOD, Form.GUIDELINE):
            return self.form.kind
        return f"{self.made_from if is_tag(self.made_from) else self.name_a}:{self.name_b}"


def contrasts(table: DayTable, night: bool) -> dict[str, list[Contrast]]:
    """By kind of insight, for the measurements of the day or of the night."""
    weeks_ago = np.arange(len(table))[::-1] // 7
    looks = [
        (weeks_ago < weeks, share)
        for weeks, share in LOOKS.items()
        if weeks == max(LOOKS) or len(table) > 1.4 * 7 * weeks
    ]
    return {
        "weekday": _over(looks, list(_weekdays(table, night))),
        "context": _over(looks, list(_kinds_of_day(table, night))),
        "period": list(_periods(weeks_ago)),
        "benchmark": list(_guidelines(weeks_ago)),
        "cycle": list(_phases(table)),
    }


def _over(looks: list[tuple[Flags, float]], whole: list[Contrast]) -> list[Contrast]:
    return [
        Contrast(
            c.form, c.name_a, c.name_b, c.a & days, c.b & days, c.peers & days, c.weight * share, c.made_from,
            c.implies,
        )
        for days, share in looks
        for c in whole
    ]  # fmt: skip


def _weekdays(table: DayTable, night: bool) -> Iterator[Contrast]:
    on = table.weekdays == np.arange(7)[:, None]
    free = on[list(weekend(night))].any(0)
    yield Contrast(Form.WEEKEND, "weekend", "weekdays", free, ~free, ~free, 5)
    if not night:
        eves = on[4] | on[5]
        yield Contrast(Form.DAYS, "friday_and_saturday", "other_days", eves, ~eves, ~eves, 0.5)
    for day, name in enumerate(DAY_NAMES):
        # A working day must stand out among working days, or a weekend would make all five look special.
        peers = ~on[day] if day in weekend(night) else ~on[day] & ~free
        yield Contrast(Form.DAYS, name, "other_days", on[day], ~on[day], peers, 1)
    for one, other in combinations(range(7), 2):
        yield Contrast(Form.PAIR, DAY_NAMES[one], DAY_NAMES[other], on[one], on[other], on[other], 0.02)


def _phases(table: DayTable) -> Iterator[Contrast]:
    if has_phases(table):
        marks = luteal_marks(table)
        yield Contrast(Form.LUTEAL, LUTEAL, "other_days", marks == 1, marks == 0, marks == 0, 1, PERIOD)


def _periods(weeks_ago: NDArray[np.int64]) -> Iterator[Contrast]:
    for weeks, share in PERIODS.items():
        latest = weeks_ago < weeks
        before = ~latest & (weeks_ago < weeks + WEEKS_BEFORE)
        names = f"last_{weeks}_weeks", f"previous_{WEEKS_BEFORE}_weeks"
        yield Contrast(Form.PERIOD, *names, latest, before, before, 2 * share)


def _guidelines(weeks_ago: NDArray[np.int64]) -> Iterator[Contrast]:
    none = weeks_ago < 0
    for weeks, share in GUIDELINE_LOOKS.items():
        yield Contrast(
            Form.GUIDELINE, f"last_{weeks}_weeks", "guideline", weeks_ago < weeks, none, none, share
        )


def _kinds_of_day(table: DayTable, night: bool) -> Iterator[Contrast]:
    for form, name, made_from, marks in _marks(table, night):
        yes, no = marks == 1, marks == 0
        if min(yes.sum(), no.sum()) >= FEWEST_DAYS:
            weight = 3 if form is Form.ROSTER else 1
            yield Contrast(
                form, name, "other_days", yes, no, no, weight, made_from, topics_implied_by(made_from)
            )


def _marks(table: DayTable, night: bool) -> Iterator[tuple[Form, str, str, Floats]]:
    """Each kind of day as 1, 0 or unknown, with its form, its name and the metric behind it."""
    columns = table.columns
    for tag in filter(is_tag, columns):
        if tag == WORK and night:  # it is tomorrow's work that shapes a night
            yield Form.ROSTER, "before_work", tag, np.append(columns[tag][1:], np.nan)
        elif form := form_of_tag(tag):
            yield form, tag.removeprefix(TAG_PREFIX), tag, columns[tag]
    if "exercise_minutes" in columns:
        yield Form.TAG, "workout_days", "exercise_minutes", np.sign(columns["exercise_minutes"])
    for name, form in KINDS_OF_DAY.items():
        if COLUMN_PREFIX + name in columns:
            yield form, name, "steps", columns[COLUMN_PREFIX + name]
    for name, poor in POOR_NIGHTS.items():
        if poor.metric in columns and not night:
            badness = poor.worse * np.append(np.nan, columns[poor.metric][:-1])
            if np.isfinite(badness).any():
                marks = badness > max(np.nanquantile(badness, 2 / 3), poor.worse * poor.good_from)
                yield Form.POOR_NIGHT, name, poor.metric, np.where(np.isnan(badness), np.nan, marks)
