"""The paper's baseline: Apriori over the same "a is lower than b" items, with each week as a basket."""

import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori

from devices.daytable import DayTable, Flags, Floats
from insights.methods.psvi.candidates import SIGNS, Grid, candidate_grids


def apriori_insights(table: DayTable, support: float) -> list[str]:
    """The keys of the items that hold in that share of weeks or more, the most frequent first."""
    weeks = (np.arange(len(table)) + table.weekdays[0]) // 7
    by_week = (weeks == np.unique(weeks)[:, None]).astype(float)
    items: dict[str, Flags] = {}
    for grid in candidate_grids(table, {}):
        for row in range(len(grid.contrasts)):
            differences = _weekly_differences(grid, row, by_week)
            for side, column in np.argwhere(np.isfinite(grid.tolerances[:, row])):
                items.setdefault(grid.key(side, row, column), SIGNS[side] * differences[:, column] > 0)
    if not items:
        return []
    frequent = apriori(pd.DataFrame(items), min_support=support, use_colnames=True, max_len=1)
    return [key for (key,) in frequent.sort_values("support", ascending=False, kind="stable")["itemsets"]]


def _weekly_differences(grid: Grid, row: int, by_week: Floats) -> Floats:
    def means(days: Flags | bool) -> Floats:
        with np.errstate(invalid="ignore"):
            weekly: Floats = (by_week * days) @ grid.view.values / ((by_week * days) @ grid.view.known)
        return weekly

    if grid.kind == "period":
        return np.diff(means(True), axis=0, prepend=np.nan)
    if grid.kind == "benchmark":
        return means(True) - grid.view.guidelines
    return means(grid.contrasts[row].a) - means(grid.contrasts[row].b)
