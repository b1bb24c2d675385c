"""One time as a program wrote it in JSON or XML. The columns of a table are read by `cells`."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import repeat
from operator import sub

import numpy as np
from numpy.typing import NDArray

from devices.reading.cells import plain
from devices.reading.dates import readings
from devices.records import offset_of

_EPOCH = datetime.fromtimestamp(0, UTC)


def stamp(text: str, zone: tzinfo) -> datetime:
    """In `zone` unless it has an offset. Raises ValueError unless it can be read in exactly one way."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        (moment,) = set(readings(plain(text)).values())
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def utc_moments(texts: Collection[str]) -> list[float]:
    """Seconds since 1970 of many stamps, in UTC unless they have an offset."""
    try:  # all with an offset, as programs write them, and then no Python runs for each
        since = list(map(sub, map(datetime.fromisoformat, texts), repeat(_EPOCH)))
    except (ValueError, TypeError):
        since = [stamp(text, UTC) - _EPOCH for text in texts]
    return list(map(timedelta.total_seconds, since))


def moments_and_offsets(times: list[datetime]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """In seconds: since 1970, and of each one's clock from UTC."""
    offsets = [time.tzinfo.utcoffset(time).total_seconds() for time in times]  # type: ignore[union-attr]
    return np.fromiter(map(datetime.timestamp, times), float), np.array(offsets)


def offsets_in_zone(moments: NDArray[np.float64], zone: tzinfo) -> NDArray[np.float64]:
    """In seconds. The zone is asked only at each hour's edges, and within an hour whose edges differ."""

    def offsets(at: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.array([offset_of(datetime.fromtimestamp(moment, zone)) for moment in at.tolist()], float)

    hours, hour = np.unique(moments // 3600 * 3600, return_inverse=True)
    found = offsets(hours)[hour]
    changing = found != offsets(hours + 3599)[hour]
    found[changing] = offsets(moments[changing])
    return found
