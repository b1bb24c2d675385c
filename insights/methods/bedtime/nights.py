"""What the estimate knows of a night. Times are minutes on the local clock."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from devices.daytable import Floats

DAY = 1440
# Both spans were chosen by judgement.
WINDOW = 16 * 60  # a bedtime is looked for in this many minutes before waking
AROUND_WAKING = 240, 45  # minutes before and after it, in which a step shows that the device was at hand
LENGTHS = np.arange(WINDOW, 0, -1)  # of the night, if it began in each minute of the window


@dataclass(frozen=True, eq=False)
class Night:
    """All that is known before the bedtime is."""

    day: date  # the waking day that it follows
    wake: float
    steps: Floats | None = None  # in each minute of the window; None if there were none
    carried: bool = True  # false if the steps may stop only because the device was off, or has not synced
    roster: tuple[float, float] | None = None  # when the roster has them go to bed, and wake
    longest: int = WINDOW  # minutes before waking at which they are known to have still been up


@dataclass(frozen=True, eq=False)
class Confirmed:
    night: Night
    bedtime: float

    @property
    def length(self) -> int:
        return round(self.night.wake - self.bedtime) % DAY


def clock_gap(later: Floats | float, earlier: float) -> Floats:
    """The short way round the clock: 00:30 is 60 minutes after 23:30."""
    return np.asarray((later - earlier + DAY / 2) % DAY - DAY / 2)


def night_of(
    day: date,
    wake: float,
    evening: Floats | None,
    morning: Floats | None,
    roster: tuple[float, float] | None = None,
) -> Night:
    """From the minute steps of `day` and of the next date, on which even a night worker wakes."""
    if evening is None and morning is None:
        return Night(day, wake, roster=roster)
    both = np.concatenate([np.zeros(DAY) if steps is None else steps for steps in (evening, morning)])
    end = DAY + round(wake) % DAY
    window = both[end - WINDOW : end]
    carried = bool(both[end - AROUND_WAKING[0] : end + AROUND_WAKING[1]].any())
    return Night(day, wake, window if window.any() else None, carried, roster)
