"""A day's steps in each minute of the local clock, packed as they are stored."""

import zlib
from datetime import date

import numpy as np
from numpy.typing import NDArray

from devices.records import midnight

MINUTES = 1440
STORED = np.dtype("<f4")  # databases hold these, so a change here needs a migration


def pack(points: NDArray[np.float64], day: date) -> bytes:
    """From a row for each Point. A count over several minutes is spread evenly."""
    at, seconds, values, offsets = points.T
    clock = at + offsets - midnight(day)
    starts = np.clip(clock // 60, 0, MINUTES - 1).astype(int)
    lengths = np.clip(np.ceil((clock + seconds) / 60).astype(int), starts + 1, MINUTES) - starts
    minutes = np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())
    steps = np.bincount(minutes, np.repeat(values / lengths, lengths), MINUTES)
    return zlib.compress(steps.astype(STORED).tobytes(), level=1)


def unpack(packed: bytes | memoryview) -> NDArray[np.float64]:
    return np.frombuffer(zlib.decompress(packed), STORED).astype(float)
