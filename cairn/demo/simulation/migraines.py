"""Made-up members with migraines. For some, the shortest fifth of nights raises the next day's risk."""

import numpy as np

from devices.daytable import Floats

USUAL_RISK, RAISED_RISK = 0.08, 0.35


def with_migraines(
    random: np.random.Generator,
    days: int,
    *,
    raised: float = RAISED_RISK,
    goes_on: float = 0,
    missed: float = 0,
) -> dict[str, Floats]:
    """Columns by metric. A later bedtime is a shorter night, and no other habit does anything.

    With `goes_on`, that is the chance that an attack lasts another day, and its days have fewer steps, no
    workout or drink, more caffeine and stress, and a longer night. `missed` is the share of days unanswered.
    """
    weekend = np.arange(days) % 7 >= 5
    usual, spread = random.normal(430, 25), random.uniform(35, 60)
    sleep = usual + spread * random.normal(size=days)
    short = np.quantile(sleep, 0.2)
    attack = np.zeros(days, bool)
    for day in range(1, days):
        lasts = attack[day - 1] and random.random() < goes_on
        attack[day] = lasts or random.random() < (raised if sleep[day - 1] <= short else USUAL_RISK)
        sleep[day] += 45 * (attack[day] and goes_on > 0)
    laid_up = attack & (goes_on > 0)
    columns = {
        "sleep_minutes": sleep.round(),
        "bedtime": (1380 - 0.6 * (sleep - usual) + random.normal(0, 20, days)).round() % 1440,
        "steps": (random.lognormal(9, 0.3, days) * np.where(laid_up, 0.4, 1)).round(),
        "exercise_minutes": random.choice([0, 0, 30, 50], days) * ~laid_up,
        "alcohol_drinks": random.poisson(0.4 + weekend) * ~laid_up,
        "caffeine_mg": 95 * (random.poisson(1.5, days) + laid_up),
        "stress": (random.normal(2.6, 0.8, days) + laid_up).round().clip(1, 5),
        "resting_hr": (random.normal(60, 2.5, days) + 3 * laid_up).round(1),
        "own:migraine": np.where(random.random(days) < missed, np.nan, attack),
    }
    return {name: column.astype(float) for name, column in columns.items()}
