"""A device that has stopped sending, or a member who has not started."""

from collections.abc import Iterator
from datetime import date

from coaching.caseload.attention.reason import Caseload, Reason, Weight
from coaching.caseload.selectors.summaries import Shared
from devices.metrics import NIGHT_METRICS

# What devices record every day, so that silence means something.
STREAMS = {"sleep": NIGHT_METRICS, "heart": {"resting_hr", "hrv_ms"}, "step": {"steps"}}
QUIET_DAYS = 4  # last night belongs to yesterday, so this is three nights missed
GIVEN_UP_DAYS = 30  # a stream that other data has outlived by this long was dropped on purpose


def reasons(caseload: Caseload) -> Iterator[Reason]:
    for pk, summary in caseload.summaries.items():
        if not (last := summary.last_data):
            text = "No data yet. Ask them to check in, or add a device."
            yield Reason(pk, Weight.ROUTINE, text, ("no_data",))
            continue
        today, streams = caseload.today(pk), _streams(summary, last)
        quiet = {name: day for name, day in streams.items() if (today - day).days >= QUIET_DAYS}
        lasts = set(quiet.values())
        if (today - last).days >= QUIET_DAYS:
            lasts.add(last)
            what = "Nothing from their devices" if last in streams.values() else "No data"
        elif quiet:
            what = "Nothing from their devices" if quiet == streams else f"No {' or '.join(quiet)} data"
        else:
            continue
        text = f"{what} for {(today - max(lasts)).days:,} days."
        yield Reason(pk, Weight.QUIET, text, tuple(f"quiet:{day}" for day in sorted(lasts)))


def _streams(summary: Shared, last_data: date) -> dict[str, date]:
    """The last date of each stream that is still in use."""
    lasts = {
        name: date.fromisoformat(max(dates))
        for name, metrics in STREAMS.items()
        if (dates := [summary.synced[metric] for metric in metrics if metric in summary.synced])
    }
    return {name: last for name, last in lasts.items() if (last_data - last).days < GIVEN_UP_DAYS}
