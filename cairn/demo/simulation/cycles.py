"""A made-up woman whose luteal phase moves her nights and her habits, and in whom no habit does anything."""

from dataclasses import dataclass

import numpy as np

from devices.daytable import Floats

# The last week of a cycle against its first (Jasinski 2024, 10.1038/s41746-024-01394-0).
PULSE_RISE, HRV_FALL = 2.7, 4.7
LENGTHS = (24, 36)


@dataclass(frozen=True)
class Cycling:
    columns: dict[str, Floats]
    luteal: Floats  # the truth, which Cairn never sees


def cycling(
    random: np.random.Generator, days: int, *, swing: float = 1, smooth: bool = False, logged: float = 1
) -> Cycling:
    """`swing` scales what the phase does to her nights. She logs a share of her periods."""
    luteal, wave, period = _cycles(random, days, logged)
    drive = wave if smooth else luteal

    def noise(spread: float, echo: float = 0.1) -> Floats:
        values = random.normal(0, spread * np.sqrt(1 - echo**2), days)
        for day in range(1, days):
            values[day] += echo * values[day - 1]
        return values

    columns = {
        "period": period,
        "resting_hr": (random.normal(60, 5) + swing * PULSE_RISE * drive + noise(2)).round(1),
        "hrv_ms": (random.uniform(40, 70) - swing * HRV_FALL * drive + noise(5)).round(1),
        "sleep_minutes": (random.normal(440, 20) - swing * 10 * drive + noise(35)).round(),
        "steps": (random.uniform(8000, 11_000) - 3000 * drive + noise(1800)).clip(500).round(),
        "alcohol_drinks": random.poisson(0.3 + 1.3 * drive).astype(float),
        "caffeine_mg": 95.0 * random.poisson(1.3 + 1.3 * drive),
    }
    return Cycling(columns, luteal)


def _cycles(random: np.random.Generator, days: int, logged: float) -> tuple[Floats, Floats, Floats]:
    """Her luteal days; a wave from 0 on about day 5 to 1 just before a period; and her logged period days."""
    usual, usual_luteal = random.uniform(*LENGTHS), random.integers(11, 15)
    luteal, wave, period = [], [], []
    for _ in range(days // LENGTHS[0] + 3):
        length = int(np.clip(round(random.normal(usual, 3)), *LENGTHS))
        day, late = np.arange(length), int(usual_luteal + random.integers(-1, 2))
        luteal.append(day >= length - late)
        wave.append(np.interp(day, [0, 4, length - late - 3, length - 4, length], [0.6, 0, 0.1, 1.1, 0.6]))
        period.append((day < random.integers(3, 7)) * (random.random() < logged))
    first = random.integers(LENGTHS[1])
    a, b, c = (np.concatenate(each)[first:][:days].astype(float) for each in (luteal, wave, period))
    return a, b, c
