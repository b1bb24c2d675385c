"""A member's minute steps, as the calendar days on which the device was on for long enough to judge."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from devices.daytable import Flags, Floats
from insights.methods.activity2vec.symbols import Segments, segment, vocabulary
from insights.methods.activity2vec.wear import HOUR

CHANNELS = ("steps",)
# The wear time and the parts of the day were chosen by judgement.
FEWEST_MINUTES = 10 * HOUR
PARTS = {"night": 0, "morning": 5, "afternoon": 12, "evening": 18}  # the hour at which each starts


@dataclass(frozen=True)
class WornDays:
    dates: NDArray[np.datetime64]
    segments: Segments
    hourly: Floats  # days × 24 steps

    def __len__(self) -> int:
        return len(self.dates)

    @property
    def by_part(self) -> Floats:
        return np.add.reduceat(self.hourly, list(PARTS.values()), axis=1)

    def where(self, keep: Flags | slice) -> "WornDays":
        return WornDays(self.dates[keep], self.segments.where(keep), self.hourly[keep])

    def as_rows(self) -> list[bytes]:
        rows = np.empty(len(self), _row())
        rows["counts"], rows["worn"], rows["hourly"] = self.segments.counts, self.segments.worn, self.hourly
        return [row.tobytes() for row in rows]

    @classmethod
    def of_rows(cls, first: date, by_position: Mapping[int, bytes]) -> "WornDays":
        rows, position = np.frombuffer(b"".join(by_position.values()), _row()), np.array([*by_position], int)
        segments = Segments(rows["counts"].copy(), position, rows["worn"].astype(int))
        return cls(np.datetime64(first) + position.astype("timedelta64[D]"), segments, rows["hourly"].copy())


def _row() -> np.dtype[np.void]:
    symbols = len(vocabulary(CHANNELS).group)
    return np.dtype([("counts", "<u2", symbols), ("worn", "<u2"), ("hourly", "<f8", 24)])


def worn_days(first: date, steps: Floats) -> WornDays:
    """`steps` is days × 1440, with NaN for a day that is unknown."""
    segments = segment({"steps": steps})
    segments = segments.where(segments.worn >= FEWEST_MINUTES)
    hourly = steps[segments.position].reshape(-1, 24, HOUR).sum(2)
    return WornDays(np.datetime64(first) + segments.position.astype("timedelta64[D]"), segments, hourly)


def is_by_the_minute(steps: Floats) -> bool:
    """False for counts over longer stretches, which arrive spread evenly over their minutes."""
    moving = steps[:, 1:] > 0
    return bool(2 * (moving & (steps[:, 1:] == steps[:, :-1])).sum() < moving.sum())
