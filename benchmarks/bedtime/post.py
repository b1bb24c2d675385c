"""The four models of Marco Altini's "What time did you go to bed?", each giving a clock time."""

from collections.abc import Callable, Sequence

import numpy as np

from devices.daytable import Floats, unwrap_clock
from insights.methods.bedtime import Confirmed, Night
from insights.methods.bedtime.nights import LENGTHS, WINDOW, clock_gap

Model = Callable[[Night, Sequence[Confirmed]], float]

WEEK = 7


def eight_hours(night: Night, history: Sequence[Confirmed]) -> float:
    return night.wake - 480


def moving_average(night: Night, history: Sequence[Confirmed]) -> float:
    return float(_last_week(history).mean())


def pedometer(night: Night, history: Sequence[Confirmed]) -> float:
    """The start of the longest pause in the steps."""
    return moving_average(night, history) if night.steps is None else _longest_pause(night)


def bayesian(night: Night, history: Sequence[Confirmed]) -> float:
    """A normal prior from the last week, and a normal likelihood as wide as the pedometer's past errors."""
    week = _last_week(history)
    stepped = [past for past in history if past.night.steps is not None]
    errors = [clock_gap(_longest_pause(past.night), past.bedtime) for past in stepped]
    if night.steps is None or len(errors) < 2:
        return float(week.mean())
    trust = week.var(ddof=1) / (week.var(ddof=1) + np.var(errors, ddof=1))
    return float(week.mean() + trust * clock_gap(_longest_pause(night), week.mean()))


MODELS: dict[str, Model] = {
    "8 h before waking": eight_hours,
    "history": moving_average,
    "pedometer": pedometer,
    "the post's Bayesian model": bayesian,
}


def _last_week(history: Sequence[Confirmed]) -> Floats:
    return unwrap_clock(np.array([past.bedtime for past in history[-WEEK:]], float))


def _longest_pause(night: Night) -> float:
    assert night.steps is not None
    steps = np.flatnonzero(night.steps)
    pauses = np.diff(steps, append=WINDOW)
    return float(night.wake - LENGTHS[steps[pauses.argmax()]] + 1)
