"""The app counts its oldest day only from where its window opens, and older versions label it from midnight.

See mcnaveen/health-connect-webhook, issue 72.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC

import numpy as np
from numpy.typing import NDArray

from devices.events import TOTAL_SECONDS, Readings
from devices.reading.entries import BATCHES_IN_MEMORY, MISSHAPEN
from devices.reading.report import Report
from devices.reading.spool import Spool
from devices.reading.stamps import stamp
from devices.records import DAY, Point

WINDOW_DAYS = (2, 7, 30)  # how far back it looks by itself, and when asked to
FULL_DAY = 23 * 3600  # even when the clocks go forward


def whole_days(counts: Iterable[Readings], sent: object, report: Report) -> Iterator[Readings]:
    """Without the totals of days that the window cuts. Raw records name their app, and are never cut."""
    totals: Spool[None, NDArray[np.float64]] = Spool(BATCHES_IN_MEMORY)
    edges: list[Point] = []
    for batch in counts:
        if batch.device:
            yield batch
        else:
            totals.add(None, batch.points)
            in_order = batch.points[batch.points[:, 0].argsort(kind="stable")]
            edges += map(Point._make, [*in_order[:2].tolist(), *in_order[2:][-1:].tolist()])
    if cut := _cut(sorted(edges, key=lambda point: point.at), sent) if edges else []:
        report.note("The steps of a day that was sent only in part were left out.")
    for points in totals[None]:
        is_cut = (points[:, None] == np.reshape(cut, (-1, 4))).all(axis=2).any(axis=1)
        yield Readings("steps", points[~is_cut])


def _cut(totals: list[Point], sent: object) -> list[Point]:
    """Only the two oldest and the newest matter."""
    oldest, newest, cut = totals[0], totals[-1], []
    if oldest.seconds >= FULL_DAY:
        with suppress(*MISSHAPEN):
            now = stamp(str(sent), UTC).timestamp()
            if any(oldest.at + 60 < now - days * DAY < oldest.at + oldest.seconds for days in WINDOW_DAYS):
                cut.append(oldest)
    elif len(totals) > 1 and not _is_from_midnight(oldest) and totals[1].seconds >= TOTAL_SECONDS:
        cut.append(oldest)
    # A range that the member chose was cut at midnight in UTC, at both ends.
    by_day = len(totals) > 1 and oldest.seconds >= FULL_DAY and _is_from_midnight(newest)
    if by_day and newest.offset and not (newest.at + newest.seconds) % DAY:
        cut += oldest, newest
    return cut


def _is_from_midnight(count: Point) -> bool:
    return not (count.at + count.offset) % DAY
