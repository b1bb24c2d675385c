"""A whole practice's history as one spreadsheet, day after day, so that no member's rows are together."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

_WHOLE = {"steps": (500, 25_000), "floors": (0, 30), "exercise_minutes": (0, 90), "caffeine_mg": (0, 400)}
_WHOLE |= {"alcohol_drinks": (0, 4), "screen_minutes": (0, 300), "stress": (1, 6), "mood": (1, 6)}
_WHOLE |= {"sleep_minutes": (300, 420), "in_bed_minutes": (470, 481), "deep_minutes": (30, 120)}
_WHOLE |= {"sleep_latency_minutes": (2, 50), "awakenings": (0, 6), "tag:sauna": (0, 2)}
_TENTHS = {"resting_hr": (45, 80), "hrv_ms": (20, 90), "weight_kg": (50, 99), "bedroom_temp_c": (15, 25)}
_HOURS = {"bedtime": 22, "wake_time": 7}  # so that every night is possible


def write_sheet(path: Path, members: int, days: int) -> pd.DataFrame:
    """Returns the rows of the first member and the last."""
    random, handles, ends = np.random.default_rng(0), [f"m{number}" for number in range(members)], []
    with path.open("w") as file:
        for ago in range(days, 0, -1):
            rows = pd.DataFrame(
                {"member": handles, "date": str(date.today() - timedelta(ago))}
                | {name: random.integers(*span, members) for name, span in _WHOLE.items()}
                | {name: random.uniform(*span, members).round(1) for name, span in _TENTHS.items()}
                | {
                    name: random.choice([f"{hour:02}:{minute:02}" for minute in range(60)], members)
                    for name, hour in _HOURS.items()
                }
            )
            rows.to_csv(file, index=False, header=ago == days)
            ends.append(rows.iloc[[0, -1]])
    return pd.concat(ends)
