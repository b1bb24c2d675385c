"""Events from streams by thresholds: the contexts that a night can fall in.

The thresholds are those of Tables 1 and 2 in Pandey, Upadhyay, Nag and Jain, HealthRecSys 2020.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from devices.daytable import DayTable, Floats
from insights.catalogue.contexts import WEEKEND_NIGHTS
from insights.catalogue.outcomes import BETTER, GOOD
from insights.methods.rules.streams import delayed, outcome_stream

# The bins are those of Pandey and others. The night shift is Cairn's.
# A context's name, with the metric that it is read from and the upper end of each of its bins but the last.
BINS = {
    "exercise": ("exercise_minutes", (0.0, 50.0, 150.0)),
    "week_exercise": ("exercise_minutes", (150.0, 300.0)),
    "meal_to_bed": ("meal_to_bed_minutes", (180.0,)),
    "time_awake": ("time_awake_minutes", (900.0, 1020.0)),
    "bedroom_temp": ("bedroom_temp_c", (15.56, 19.44)),  # 60 and 67 °F
    "bedroom_humidity": ("bedroom_humidity_pct", (30.0, 50.0)),
    "night_shift": ("tag:night_shift", (0.0,)),
}


@dataclass(frozen=True)
class RuleContext:
    name: str
    metric: str  # empty for the calendar
    levels: NDArray[np.int64]  # each night's bin, from 0, or -1 where unknown

    @cached_property
    def bins(self) -> int:
        return int(self.levels.max()) + 1

    @cached_property
    def varies(self) -> bool:
        return bool(np.count_nonzero(np.bincount(self.levels + 1)[1:]) > 1)


def good_night(table: DayTable, outcome: str) -> float:
    """The paper's bar for the outcome, or the member's median where it has none or it hardly ever divides."""
    values = table.columns[outcome][~np.isnan(table.columns[outcome])]
    if outcome in GOOD and 0.15 < np.mean(BETTER[outcome] * (values - GOOD[outcome]) >= 0) < 0.85:
        return GOOD[outcome]
    return float(np.median(values))


def contexts(table: DayTable, outcome: str, good: float) -> list[RuleContext]:
    """Every context that the member records. The night before is poor (1) if it fell short of `good`."""
    shortfall = BETTER[outcome] * (good - delayed(outcome_stream(table, outcome), 1, 1))
    found = [
        RuleContext("weekend", "", np.isin(table.weekdays, WEEKEND_NIGHTS).astype(np.int64)),
        RuleContext("night_before", outcome, binned(shortfall, (0.0,))),
    ]
    for name, (source, edges) in BINS.items():
        if (stream := table.columns.get(source)) is not None:
            stream = 7 * delayed(stream, 1, 7) if name == "week_exercise" else stream
            found.append(RuleContext(name, source, binned(stream, edges)))
    return found


def binned(stream: Floats, edges: tuple[float, ...]) -> NDArray[np.int64]:
    return np.where(np.isnan(stream), -1, np.searchsorted(edges, stream))
