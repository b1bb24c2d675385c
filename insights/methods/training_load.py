"""Recent load against long-term load. No ratio is given: it says nothing of injury (Impellizzeri)."""

import numpy as np

from devices.daytable import Floats

RECENT_DAYS, LONG_TERM_DAYS = 7, 42


def fading_mean(loads: Floats, days: int) -> Floats:
    """Each day, mean += (load - mean) * (1 - e^(-1/days)), with a rest day as 0.

    Two departures. A day of unknown load (NaN) is passed over, not taken for rest. And the mean is of the
    days so far, where the usual one starts from 0 and so shows every newcomer as training far more than
    usual. It is NaN until half of `days` are known.
    """
    keep, total, weight, known = np.exp(-1 / days), 0.0, 0.0, 0
    means = np.full(len(loads), np.nan)
    for index, load in enumerate(loads):
        if not np.isnan(load):
            total, weight, known = total * keep + load, weight * keep + 1, known + 1
        if 2 * known >= days:
            means[index] = total / weight
    return means
