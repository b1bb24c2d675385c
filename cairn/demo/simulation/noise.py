"""Random series in which one day resembles the last."""

import numpy as np

from devices.daytable import Floats


def echoing(shocks: Floats, echo: float) -> Floats:
    """Today is `echo` times yesterday plus a shock, along the first axis. The deviation stays the shocks'."""
    series = shocks.copy()
    for day in range(1, len(series)):
        series[day] = echo * series[day - 1] + np.sqrt(1 - echo**2) * shocks[day]
    return series


def seasons(random: np.random.Generator, days: int, count: int) -> Floats:
    """Slow wandering with deviation about 1: half a yearly wave, half a walk that forgets in a month."""
    yearly = np.sin(2 * np.pi * (np.arange(days)[:, None] / 365 + random.random(count)))
    wandering: Floats = yearly + 0.7 * echoing(random.normal(size=(days, count)), 0.97)
    return wandering
