"""Minutes as symbols, counted by segment. The model sees a segment only through these counts.

A symbol is a level of activity in some setting: a part of the day, the level of the minute before, or the
other channel. Symbols that compete for the same minutes form a group.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from devices.daytable import Flags, Floats
from insights.methods.activity2vec.wear import DAY, HOUR, MinuteChannels, worn

Ints = NDArray[np.integer[Any]]
# These values were chosen by judgement, with the screening benchmarks in view (docs/figures.md).
LEVELS, COARSE, PARTS = 20, 11, 8
SPANS = (1, 10, 60)  # minutes over which a level is averaged
# Where each level above zero starts: close together at the bottom, where most minutes are.
EDGES = {
    "counts": np.linspace(0.5 ** (1 / 3), 8000 ** (1 / 3), LEVELS - 1) ** 3,
    "steps": np.linspace(0.5 ** (1 / 2), 135 ** (1 / 2), LEVELS - 1) ** 2,
}
COUNTS_A_STEP = np.geomspace(10, 110, COARSE - 1)


class SymbolStream(NamedTuple):
    symbols: Ints  # one a minute
    size: int
    groups: int = 1
    ordered: bool = False  # within a group, a higher symbol is more activity


@dataclass(frozen=True)
class Vocabulary:
    group: Ints  # of each symbol, ascending
    rank: Ints  # its magnitude on the scale of LEVELS, or -1 if it has none

    def totals(self, counts: NDArray[Any]) -> NDArray[Any]:
        """For each symbol, the count of its whole group."""
        starts = np.flatnonzero(np.diff(self.group, prepend=-1))
        return np.add.reduceat(counts, starts, axis=-1)[..., self.group]


@dataclass(frozen=True)
class Segments:
    """One person's hours, days or weeks in order, without those in which the device was never on."""

    counts: NDArray[np.uint16]  # segments × symbols
    position: Ints  # neighbours are one apart
    worn: Ints  # minutes

    def where(self, keep: Flags | slice) -> "Segments":
        return Segments(self.counts[keep], self.position[keep], self.worn[keep])


def segment(minutes: MinuteChannels, length: int = DAY) -> Segments:
    on = worn(minutes).ravel()
    row = np.arange(len(on)) // length
    on_for = np.bincount(row[on])
    position, rows = np.flatnonzero(on_for), len(on_for)
    row[~on] = rows  # one more, which is dropped
    counts = [
        np.bincount(row * s.size + s.symbols, minlength=(rows + 1) * s.size).reshape(-1, s.size)[position]
        for s in _streams(minutes, on)
    ]
    return Segments(np.hstack(counts).astype(np.uint16), position, on_for[position])


@cache
def vocabulary(channels: Sequence[str]) -> Vocabulary:
    groups: list[int] = []
    ranks: list[int] = []
    for stream in _streams({name: np.zeros((1, DAY)) for name in channels}, np.ones(DAY, bool)):
        size = stream.size // stream.groups
        for _ in range(stream.groups):
            groups += [groups[-1] + 1 if groups else 0] * size
            ranks += [round(i * (LEVELS - 1) / (size - 1)) if stream.ordered else -1 for i in range(size)]
    return Vocabulary(np.array(groups), np.array(ranks))


def _streams(minutes: MinuteChannels, on: Flags) -> Iterator[SymbolStream]:
    from scipy.ndimage import uniform_filter1d

    clock, share_on = np.tile(np.arange(DAY, dtype=np.int16), len(on) // DAY), on.astype(np.float32)
    channels = {name: np.where(on, minutes[name].ravel(), 0).astype(np.float32) for name in sorted(minutes)}
    coarse, moving = [], np.zeros(len(on), bool)
    for name, values in channels.items():
        for span in SPANS:
            mean = uniform_filter1d(values, span) / np.maximum(uniform_filter1d(share_on, span), 1e-6)
            yield SymbolStream(_level(mean, EDGES[name]), LEVELS, ordered=True)
        level = (_level(values, EDGES[name]) + 1) // 2
        yield SymbolStream(clock * PARTS // DAY * COARSE + level, PARTS * COARSE, PARTS, ordered=True)
        before = np.where(np.roll(on, 1), np.roll(level, 1), level)
        yield SymbolStream(before * COARSE + level, COARSE**2)
        coarse.append(level)
        moving |= level > 0
    if len(coarse) == 2:
        yield SymbolStream(coarse[0] * COARSE + coarse[1], COARSE**2)
        vigour = np.digitize(channels["counts"] / np.maximum(channels["steps"], 1), COUNTS_A_STEP)
        # How hard the steps are, at each pace.
        yield SymbolStream(coarse[1] * COARSE + vigour, COARSE**2, COARSE)
    yield SymbolStream(clock // HOUR * 2 + moving, 2 * DAY // HOUR)  # the hours that the day keeps


def _level(values: NDArray[Any], edges: Floats) -> NDArray[np.uint8]:
    """As `np.digitize` of float32 values, which is several times slower."""
    near = edges.astype(np.float32)
    level = np.zeros(len(values), np.uint8)
    for edge in np.where(near < edges, np.nextafter(near, np.float32(np.inf)), near):
        level += (values >= edge).view(np.uint8)
    return level
