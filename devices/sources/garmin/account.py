"""The JSON files of an account export."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any

from devices.clocks import after
from devices.events import WATCH, Daily, Event, Sleep, Workout
from devices.reading.entries import JsonObject, each, is_json_with, load_entries
from devices.reading.source import Context, File
from devices.reading.stamps import stamp
from devices.reading.workout_facts import number

SUMMARY = WATCH + "account"  # outranks the CSV and FIT files, which repeat its workouts
METRES_PER_FLOOR = 3.048
PLACEHOLDERS = ("UNCONFIRMED", "OFF_WRIST")  # the member's default hours, not a night
ACTIVITIES = "summarizedActivitiesExport"


def claims(file: File) -> bool:
    return _is_days(file) or _is_sleep(file) or is_json_with(file, ACTIVITIES)


def _is_days(file: File) -> bool:
    keys = ("totalSteps", "wellnessStartTimeGmt", "includesWellnessData", "currentDayRestingHeartRate")
    return any(is_json_with(file, "calendarDate", key) for key in keys)


def _is_sleep(file: File) -> bool:
    return is_json_with(file, "sleepStartTimestampGMT") or is_json_with(file, "retro")


def zone_at(moment: datetime, offset: timedelta, home: tzinfo) -> tzinfo:
    """The member's own zone where it fits, because it knows of a clock change in the night."""
    offset = timedelta(minutes=15 * round(offset.total_seconds() / 900))
    fits = offset == moment.astimezone(home).utcoffset() or abs(offset) > timedelta(hours=14)
    return home if fits else timezone(offset)


class AccountExport:
    def __init__(self, context: Context) -> None:
        self._report, self._home = context.report, context.timezone
        self._zones: dict[date, tzinfo] = {}
        self.worn: set[date] = set()

    def read(self, files: Sequence[File]) -> Iterator[Event]:
        # Days come first, because only they say where the member slept.
        for file in filter(_is_days, files):
            yield from each(file.name, load_entries(file), self._day, self._report)
        for file in files:
            if _is_sleep(file):
                yield from each(file.name, load_entries(file), self._sleep, self._report)
            elif is_json_with(file, ACTIVITIES):
                entries = (entry for part in load_entries(file) for entry in part[ACTIVITIES])
                yield from each(file.name, entries, self._workout, self._report)

    def _day(self, entry: JsonObject) -> Iterator[Event]:
        if "calendarDate" not in entry:
            return
        day = _time(entry["calendarDate"]).date()
        if entry.get("wellnessStartTimeGmt") and entry.get("wellnessStartTimeLocal"):
            start = _time(entry["wellnessStartTimeGmt"])
            self._zones[day] = zone_at(start, _time(entry["wellnessStartTimeLocal"]) - start, self._home)
        if entry.get("totalSteps"):
            self.worn.add(day)
            values = {"steps": float(entry["totalSteps"])}
            if entry.get("floorsAscendedInMeters") is not None:
                values["floors"] = entry["floorsAscendedInMeters"] / METRES_PER_FLOOR
            yield Daily(day, values)
        if rate := entry.get("currentDayRestingHeartRate"):  # `restingHeartRate` is a week's mean
            yield Daily(day - timedelta(days=1), {"resting_hr": float(rate)})

    def _sleep(self, entry: JsonObject) -> Iterator[Event]:
        morning = _time(entry["calendarDate"]).date() if entry.get("calendarDate") else date.min
        zone = self._zones.get(morning, self._home)
        for nap in entry.get("napList") or ():
            start, end = (_time(nap[f"nap{edge}TimestampGMT"]).astimezone(zone) for edge in ("Start", "End"))
            yield Sleep(start, end, {"sleep_minutes": nap.get("napTimeSec", (end - start).seconds) / 60})
        deep, light, rem = (entry.get(f"{stage}SleepSeconds") or 0 for stage in ("deep", "light", "rem"))
        if not deep + light + rem or entry.get("sleepWindowConfirmationType") in PLACEHOLDERS:
            return
        known = {
            "sleep_minutes": (deep + light + rem) / 60,
            "sleep_quality_pct": (entry.get("sleepScores") or {}).get("overallScore") or None,
        }
        if deep or rem:  # a night entered by hand is all light sleep
            for name in ("deep", "rem", "awake"):
                seconds = entry.get(f"{name}SleepSeconds")
                known[f"{name}_minutes"] = None if seconds is None else seconds / 60
            known["awakenings"] = entry.get("awakeCount")
        start, end = (_time(entry[f"sleep{edge}TimestampGMT"]).astimezone(zone) for edge in ("Start", "End"))
        yield Sleep(start, end, {name: float(value) for name, value in known.items() if value is not None})

    def _workout(self, entry: JsonObject) -> Iterator[Event]:
        start = _time(entry.get("startTimeGmt") or entry["beginTimestamp"])
        zone: tzinfo = self._home
        if entry.get("startTimeLocal"):
            zone = zone_at(start, _time(entry["startTimeLocal"]) - start, zone)
        start, active = start.astimezone(zone), entry["duration"] / 1000
        end = after(start, (entry.get("elapsedDuration") or 0) / 1000 or active)
        yield Workout(
            start,
            end,
            active / 60,
            str(entry.get("activityType", "")),
            SUMMARY,
            metres=number(entry.get("distance"), 0.01),
            heart_rate=number(entry.get("avgHr")),
            load=number(entry.get("activityTrainingLoad")),
            effort=number(entry.get("workoutRpe"), 0.1),
        )


def _time(field: Any) -> datetime:
    """Garmin has written ISO text, milliseconds since 1970, and {"date": "Dec 27, 2018 12:00:00 AM"}."""
    if isinstance(field, int | float):
        return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=field)
    return stamp(field["date"] if isinstance(field, dict) else field, UTC)
