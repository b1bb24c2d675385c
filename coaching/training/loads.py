"""Each day's load on each scale that the member has. No two scales are ever added or drawn together."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from coaching.training.sessions import load_name
from devices.daytable import DayTable, Floats
from devices.merging.workouts import Session
from insights.methods.training_load import RECENT_DAYS

NOT_SUMMED = {"whoop"}  # strain is not linear: two sessions of 10 are not one of 20
ENOUGH = 0.8  # of the days with training, for a scale to be the one shown first


@dataclass(frozen=True)
class Scale:
    key: str
    label: str
    loads: Floats  # 0 on a day of rest, and NaN on a day of training that this scale lacks
    trained: int  # of the days shown
    missing: int


def scales_of(table: DayTable, sessions: Mapping[date, list[Session]], days: int) -> list[Scale]:
    """Those with a load in the latest `days`, the best first. Plain minutes serve anyone who has no other."""
    nothing = np.full(len(table), np.nan)
    minutes, felt = (table.columns.get(name, nothing) for name in ("exercise_minutes", "training_load"))
    columns = {"effort": ("Minutes × effort", felt)}
    sources = {by for of_day in sessions.values() for session in of_day for by in session.loads}
    for source in sorted(sources - NOT_SUMMED):
        sums = [
            sum(each.loads.get(source, 0) for each in sessions.get(day, ())) for day in table.dates.tolist()
        ]
        columns[source] = (load_name(source), np.array([total or np.nan for total in sums], dtype=float))
    columns["minutes"] = ("Minutes", minutes)
    trained, scales = (minutes > 0) | (felt > 0), []
    for key, (label, values) in columns.items():
        if (values[-days:] > 0).any():
            loads = np.where(trained, values, 0)
            loads[: np.argmax(values > 0)] = np.nan  # before it was first used, nothing was rest
            missing = trained & np.isnan(loads)
            scales.append(Scale(key, label, loads, int(trained[-days:].sum()), int(missing[-days:].sum())))

    def has_gaps(scale: Scale) -> bool:
        """With most of its training left out, a hard week would read as rest."""
        lately = np.isnan(scale.loads[trained & (np.arange(len(table)) >= len(table) - RECENT_DAYS)])
        return scale.missing > (1 - ENOUGH) * scale.trained or bool(2 * lately.sum() > len(lately))

    return sorted(scales, key=has_gaps)
