"""The next night from the member's recent ones. On real people this beats matching a contextual rule."""

import numpy as np

from devices.daytable import DayTable, Floats
from insights.methods.rules.streams import outcome_stream, winsorize

# These values were chosen by judgement, with the rules' benchmarks in view (docs/figures.md).
HALF_LIFE = 30  # days
WEEKDAY_DOUBT = 8  # nights' worth of belief that a weekday is like any other
ECHO_DOUBT = 10  # and that one night says nothing of the next


def expect_next_night(table: DayTable, outcome: str) -> float:
    """The night after the table's last day, or the feeling that follows it."""
    return expect_after(outcome_stream(table, outcome))


def expect_after(stream: Floats) -> float:
    """A fading mean, the weekday's lean, and an echo of the last known night."""
    known = ~np.isnan(stream)
    values, ages = winsorize(stream[known]), len(stream) - np.flatnonzero(known)
    level = np.average(values, weights=0.5 ** (ages / HALF_LIFE))
    lean = np.bincount(ages % 7, values - values.mean(), 7) / (
        np.bincount(ages % 7, minlength=7) + WEEKDAY_DOUBT
    )
    surprises = np.zeros(len(stream))
    surprises[known] = values - level - lean[ages % 7]
    spread = surprises @ surprises * (1 + ECHO_DOUBT / len(values)) + 1e-9
    echo = max(surprises[1:] @ surprises[:-1] / spread, 0)
    return float(level + lean[0] + echo ** ages[-1] * surprises[-ages[-1]])
