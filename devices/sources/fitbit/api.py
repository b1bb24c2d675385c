"""The Google Health API, version 4, which replaced Fitbit's own. Whole numbers come as text."""

from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta, timezone

from devices.events import Daily, Event, Reading, Sleep, Workout
from devices.reading.entries import JsonObject, each
from devices.reading.source import Context
from devices.reading.stamps import stamp
from devices.reading.vendors import Grant, GrantLost, Stream, Vendor, VendorCall, VendorError, pages
from devices.reading.workout_facts import number

SCOPES = ("sleep", "activity_and_fitness", "health_metrics_and_measurements")
ReadPoint = Callable[[JsonObject], Iterator[Event]]


class NotLinked(GrantLost):
    advice = (
        "has no health data under the Google account that you chose. Sign in to its app with that account, "
        "or choose the account that the app uses. Then connect again."
    )


def _stream(name: str, data_type: str, dated_by: str, read: ReadPoint, page_size: int = 10_000) -> Stream:
    """A type has dashes in the path, underscores in the filter, and capitals in the reply."""
    field = f"{data_type.replace('-', '_')}.{dated_by}"
    first_word, *words = data_type.split("-")
    key = first_word + "".join(map(str.capitalize, words))
    # Reconciled, the points of the tracker and the phone no longer overlap.
    address = ("google_api", f"/v4/users/me/dataTypes/{data_type}/dataPoints:reconcile")

    def fetch(call: VendorCall, first: date, last: date, context: Context) -> Iterator[Event]:
        between = f'{field} >= "{first - timedelta(1)}" AND {field} < "{last + timedelta(2)}"'
        found = pages(
            lambda cursor: call(
                "GET", address, {"filter": between, "pageSize": page_size, "pageToken": cursor}
            ),
            lambda page: page.get("nextPageToken"),
        )
        points = (point for page in found for point in page.get("dataPoints", ()))
        yield from each(name, points, lambda point: read(point[key]), context.report)

    return Stream(name, fetch)


def _sleep(sleep: JsonObject) -> Iterator[Event]:
    summary = sleep.get("summary", {})
    if not float(summary.get("minutesAsleep", 0)):  # not worked out yet
        return
    stages = {stage["type"]: stage for stage in summary.get("stagesSummary", ())}
    known = {
        "sleep_minutes": summary["minutesAsleep"],
        "in_bed_minutes": summary.get("minutesInSleepPeriod"),
        "awake_minutes": summary.get("minutesAwake"),
        "sleep_latency_minutes": float(summary.get("minutesToFallAsleep", 0)) or None,
    }
    if sleep.get("type") == "STAGES":
        known |= {
            "deep_minutes": stages.get("DEEP", {}).get("minutes"),
            "rem_minutes": stages.get("REM", {}).get("minutes"),
            "awakenings": stages.get("AWAKE", {}).get("count"),
        }
    start, end = _interval(sleep)
    yield Sleep(start, end, {name: float(value) for name, value in known.items() if value is not None})
    yield Daily(end.date(), {"nap_minutes": 0})  # a tracker detects naps by itself


def _count(name: str) -> ReadPoint:
    def read(point: JsonObject) -> Iterator[Event]:
        start, end = _interval(point)
        if count := float(point.get("count", 0)):
            yield Reading(name, start, count, seconds=int((end - start).total_seconds()))

    return read


def _exercise(exercise: JsonObject) -> Iterator[Event]:
    start, end = _interval(exercise)
    seconds = _seconds(exercise.get("activeDuration", "0s")) or (end - start).total_seconds()
    summary = exercise.get("metricsSummary") or {}
    yield Workout(
        start,
        end,
        seconds / 60,
        str(exercise.get("displayName", "")),
        metres=number(summary.get("distanceMillimeters"), 0.001),
        heart_rate=number(summary.get("averageHeartRateBeatsPerMinute")),
    )


def _of_morning(name: str, field: str) -> ReadPoint:
    def read(point: JsonObject) -> Iterator[Event]:
        if field in point:
            yield Daily(date(**point["date"]) - timedelta(1), {name: float(point[field])})

    return read


def _weight(weight: JsonObject) -> Iterator[Event]:
    at = _local(weight["sampleTime"]["physicalTime"], weight["sampleTime"].get("utcOffset", "0s"))
    yield Reading("weight_kg", at, float(weight["weightGrams"]) / 1000)


def _interval(point: JsonObject) -> list[datetime]:
    times = point["interval"]
    return [_local(times[f"{edge}Time"], times.get(f"{edge}UtcOffset", "0s")) for edge in ("start", "end")]


def _local(utc: str, offset: str) -> datetime:
    return stamp(utc, UTC).astimezone(timezone(timedelta(seconds=_seconds(offset))))


def _seconds(duration: str) -> float:
    return float(duration.removesuffix("s"))


def _revoke(call: VendorCall, grant: Grant) -> None:
    call("POST", ("google_tokens", "/revoke"), {"token": grant.token["refresh_token"]})


VENDOR = Vendor(
    source="fitbit",
    label="Google Health (Fitbit)",
    gives="Sleep, resting heart rate, HRV, steps by the minute, floors, workouts and weight.",
    sign_in=("google_sign_in", "/o/oauth2/v2/auth"),
    sign_in_fields={"access_type": "offline", "prompt": "consent"},
    token_addresses=(("google_tokens", "/token"),),
    scope=" ".join(f"https://www.googleapis.com/auth/googlehealth.{scope}.readonly" for scope in SCOPES),
    streams=(
        _stream("sleep", "sleep", "interval.civil_end_time", _sleep, 25),
        _stream("steps", "steps", "interval.civil_start_time", _count("steps")),
        _stream("floors", "floors", "interval.civil_start_time", _count("floors")),
        _stream("workouts", "exercise", "interval.civil_start_time", _exercise, 25),
        _stream(
            "resting heart rate",
            "daily-resting-heart-rate",
            "date",
            _of_morning("resting_hr", "beatsPerMinute"),
        ),
        _stream(
            "HRV",
            "daily-heart-rate-variability",
            "date",
            _of_morning("hrv_ms", "averageHeartRateVariabilityMilliseconds"),
        ),
        _stream("weight", "weight", "sample_time.civil_time", _weight),
    ),
    revoke=_revoke,
    all_forbidden=GrantLost,  # a dead grant can go on refreshing
    refusals={
        b"SERVICE_DISABLED": lambda: VendorError(
            "is turned off in your practice's Google project. Ask its lead to enable the API."
        ),
        b"ACCOUNT_NOT_LINKED": NotLinked,
    },
    window_days=45,
    calls_a_minute=150,
)
