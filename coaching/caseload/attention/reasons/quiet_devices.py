"""A device that has stopped sending, or a member who has not started."""

from collections.abc import Iterator
from datetime import date

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.caseload.selectors.summaries import Shared
from devices.metrics import NIGHT_METRICS

# What devices record every day, so that silence means something.
STREAMS = {"sleep": NIGHT_METRICS, "heart": {"resting_hr", "hrv_ms"}, "step": {"steps"}}
QUIET_DAYS = 4  # last night belongs to yesterday, so this is three nights missed
GIVEN_UP_DAYS = 30  # a stream that others have outlived by this long was dropped on purpose


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk, summary in caseload.summaries.items():
        if not summary.last_sync:
            yield Reason(
                pk, Weight.ROUTINE, "No data yet. Ask them to check in, or add a device.", ("no_data",)
            )
            continue
        today = caseload.today(pk)
        if (days := (today - summary.last_sync).days) >= QUIET_DAYS:
            lasts = {summary.last_sync, *_streams(summary, summary.last_sync).values()}
            text = (
                f"Nothing from their devices for {days:,} days."
                if summary.synced
                else f"No data for {days:,} days."
            )
            yield Reason(pk, Weight.QUIET, text, tuple(f"quiet:{last}" for last in sorted(lasts)))
            continue
        streams = _streams(summary, summary.last_sync)
        if quiet := {name: last for name, last in streams.items() if (today - last).days >= QUIET_DAYS}:
            text = f"No {' or '.join(quiet)} data for {(today - max(quiet.values())).days} days."
            yield Reason(pk, Weight.QUIET, text, tuple(f"quiet:{last}" for last in quiet.values()))


def _streams(summary: Shared, last_sync: date) -> dict[str, date]:
    """The last date of each stream that is still in use."""
    lasts = {
        name: date.fromisoformat(max(dates))
        for name, metrics in STREAMS.items()
        if (dates := [summary.synced[metric] for metric in metrics if metric in summary.synced])
    }
    return {name: last for name, last in lasts.items() if (last_sync - last).days < GIVEN_UP_DAYS}
