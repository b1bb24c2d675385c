"""When the device was on. It stores "off" as zero, like rest, so the length of the silence has to tell."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from devices.daytable import Flags

HOUR, DAY, WEEK = 60, 1440, 10080  # minutes
MinuteChannels = Mapping[str, NDArray[Any]]  # by channel: one person's days × 1440, from midnight

# These and the limits below were chosen by judgement.
# Someone sitting still registers a count within the hour, but may take no step for much longer.
OFF_AFTER = {"counts": 61, "steps": 181}
IMPOSSIBLE = {"counts": 30_000, "steps": 300}


def worn(minutes: MinuteChannels) -> Flags:
    """Minutes with a possible value, outside any long silence of the most sensitive channel."""
    from scipy.ndimage import maximum_filter1d, minimum_filter1d

    channel = min(minutes, key=OFF_AFTER.__getitem__)
    values, length = minutes[channel], OFF_AFTER[channel]
    silent = (~(values > 0)).ravel().view(np.uint8)
    on: Flags = maximum_filter1d(minimum_filter1d(silent, length), length).reshape(values.shape) == 0
    for name, values in minutes.items():
        on &= (values >= 0) & (values < IMPOSSIBLE[name])  # NaN fails both
    return on


def is_dead(channel: str, values: NDArray[Any]) -> bool:
    """It never moved, or was stuck on an impossible value throughout."""
    return not ((values > 0) & (values < IMPOSSIBLE[channel])).any()
