"""Summaries as arrays, with a row for each member and hypothesis. A large practice has a million rows."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from devices.daytable import Floats
from insights.catalogue.hypotheses import split_key
from insights.methods.rules.effects import SHAPES
from insights.methods.rules.summary import MOST_LEAKS, MemberStatistics, pool_name


class Evidence(NamedTuple):
    names: list[str]  # of the pools, by number
    pools: NDArray[np.intp]  # each row's
    z: Floats  # rows × shapes
    information: Floats
    slopes: Floats
    companions: NDArray[np.intp]  # the pools that leak into each row
    leaks: Floats  # and by how much; 0 for a place that is not used

    def rows_by_pool(self) -> dict[str, NDArray[np.intp]]:
        ends = np.bincount(self.pools).cumsum()
        rows = np.split(self.pools.argsort(kind="stable"), ends)
        return {name: rows[number] for name, number in sorted(zip(self.names, count()))}


def gather(summaries: Iterable[MemberStatistics]) -> Evidence:
    """Only one summary at a time is held as Python objects."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    cells, unused = array("d"), [0.0, 0.0] * MOST_LEAKS
    for summary in summaries:
        own = {key: numbers[pool_name(summary, key)] for key in summary}
        for key, entry in summary.items():
            row = [own[key], *entry["z"], *entry["information"], entry["slope"]]
            for lever, leak in entry["leaks"].items():
                row += own[f"{lever}:{split_key(key)[1]}"], leak
            cells.fromlist(row + unused[2 * len(entry["leaks"]) :])
    table = np.frombuffer(cells).reshape(-1, 2 + 2 * SHAPES + len(unused))
    pools, z, information, slopes, leaks = np.hsplit(table, np.cumsum([1, SHAPES, SHAPES, 1]))
    companions = leaks[:, ::2].astype(np.intp)
    return Evidence(
        list(numbers), pools[:, 0].astype(np.intp), z, information, slopes[:, 0], companions, leaks[:, 1::2]
    )
