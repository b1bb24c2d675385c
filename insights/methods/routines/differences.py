"""What differs between two stretches of days, in terms that a coach can check."""

from typing import TypedDict

import numpy as np

from devices.daytable import Floats
from insights.methods.routines.days import PARTS, WornDays

# These values were chosen by judgement, with the routines' benchmarks in view (docs/figures.md).
USUAL_SPREAD = 100  # of the shape of someone's days
SHIFT_MINUTES = 75
STEPS_RATIO, FEWEST_STEPS = 1.35, 500  # few, since the frail take few in all
PART_RATIO, FEWEST_IN_PART = 1.5, 1000


class Difference(TypedDict):
    what: str  # "timing", "steps" or a part of the day
    before: int  # median steps; for timing, 0
    after: int  # for timing, the minutes by which the day has moved


def differences(before: WornDays, after: WornDays) -> list[Difference]:
    """Only those large enough to talk about."""
    found = []
    shift = np.angle(_middle(after).sum() / _middle(before).sum()) * 720 / np.pi
    has_a_rhythm = min(abs(_middle(days).mean()) for days in (before, after)) > 0.6
    if has_a_rhythm and abs(shift) >= SHIFT_MINUTES:
        found.append(Difference(what="timing", before=0, after=15 * round(shift / 15)))
    totals = [np.median(days.hourly.sum(1)) for days in (before, after)]
    found += _if_large("steps", totals, STEPS_RATIO, FEWEST_STEPS)
    parts = np.column_stack([np.median(days.by_part, axis=0) for days in (before, after)])
    most = int(np.abs(np.diff(parts)).argmax())
    return found + _if_large(list(PARTS)[most], list(parts[most]), PART_RATIO, FEWEST_IN_PART)


def outline(days: WornDays) -> Floats:
    """Each day's timing, size and shape, to stand beside its vector, which is coarse about the hour."""
    middle, hourly = _middle(days), np.sqrt(days.hourly)
    shape = hourly + 0.6 * (np.roll(hourly, 1, axis=1) + np.roll(hourly, -1, axis=1))
    return np.column_stack([middle.real, middle.imag, np.log1p(days.hourly.sum(1)) / 2, shape / USUAL_SPREAD])


def _middle(days: WornDays) -> np.typing.NDArray[np.complex128]:
    """The middle of each day's movement, as a point on the clock face. One long walk does not decide it."""
    pull = days.hourly ** (1 / 3) @ np.exp(2j * np.pi * np.arange(24) / 24)
    return np.asarray(np.exp(1j * np.angle(pull)))


def _if_large(what: str, steps: list[float], ratio: float, fewest: int) -> list[Difference]:
    if max(steps) < max(ratio * min(steps), min(steps) + fewest):
        return []
    return [Difference(what=what, before=100 * round(steps[0] / 100), after=100 * round(steps[1] / 100))]
