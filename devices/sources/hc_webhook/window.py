"""The app counts its oldest day only from where its window opens, and older versions label it from midnight.

See mcnaveen/health-connect-webhook, issue 72.
"""

from contextlib import suppress
from datetime import UTC, time

from devices.events import TOTAL_SECONDS, Event, Reading
from devices.reading.entries import MISSHAPEN
from devices.reading.report import Report
from devices.reading.stamps import stamp
from devices.records import DAY, offset_of

WINDOW_DAYS = (2, 7, 30)  # how far back it looks by itself, and when asked to
FULL_DAY = 23 * 3600  # even when the clocks go forward


def whole_days(counts: list[Event], sent: object, report: Report) -> list[Event]:
    """Without the totals of days that the window cuts. Raw records name their app, and are never cut."""
    totals = sorted((c for c in counts if isinstance(c, Reading) and not c.device), key=_start)
    if not totals:
        return counts
    oldest, newest, cut = totals[0], totals[-1], []
    if oldest.seconds >= FULL_DAY:
        with suppress(*MISSHAPEN):
            now = stamp(str(sent), UTC).timestamp()
            if any(_start(oldest) + 60 < now - days * DAY < _end(oldest) for days in WINDOW_DAYS):
                cut.append(oldest)
    elif len(totals) > 1 and oldest.at.time() != time() and totals[1].seconds >= TOTAL_SECONDS:
        cut.append(oldest)
    # A range that the member chose was cut at midnight in UTC, at both ends.
    by_day = len(totals) > 1 and oldest.seconds >= FULL_DAY and newest.at.time() == time()
    if by_day and offset_of(newest.at) and not _end(newest) % DAY:
        cut += oldest, newest
    if cut:
        report.note("The steps of a day that was sent only in part were left out.")
    return [count for count in counts if count not in cut]


def _start(count: Reading) -> int:
    return int(count.at.timestamp())


def _end(count: Reading) -> int:
    return _start(count) + count.seconds
