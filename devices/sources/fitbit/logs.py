"""The JSON files of a Takeout. Sleep and floors are in local time, while steps and workouts are in UTC."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from devices.clocks import after
from devices.events import WATCH, Daily, Event, Reading, Sleep, Workout
from devices.reading.entries import JsonObject, each, is_json_with, load_entries
from devices.reading.source import Context, File
from devices.reading.stamps import stamp
from devices.reading.workout_facts import metres, number
from devices.units import POUNDS_PER_KG

TRACKER = WATCH + "tracker"  # outranks the copies in the CSV files
FEET_PER_FLOOR = 10
LEFT_RUNNING_SECONDS = 3 * 3600  # a longer workout that was mostly sedentary was never stopped
_KEYS = {
    "sleep": ("dateOfSleep", "minutesAsleep"),
    "exercise": ("activityName", "activeDuration"),
    "weight": ("logId", "weight", "date"),
    "resting_heart_rate": ("dateTime", "value", "date", "error"),
}
# These have the same layout as calories, distance and others, so only the name tells them apart.
_BY_NAME = re.compile(r"(?:^|/)(steps|altitude|resting_heart_rate)-\d{4}-[^/]*$", re.IGNORECASE)


def claims(file: File) -> bool:
    return bool(_kind(file))


def _kind(file: File) -> str:
    if (named := _BY_NAME.search(file.name)) and is_json_with(file, "dateTime"):
        return named[1].lower()
    return next((kind for kind, keys in _KEYS.items() if is_json_with(file, *keys)), "")


class Takeout:
    def __init__(self, context: Context, scores: dict[str, float]) -> None:
        self._context, self._zone, self._scores = context, context.timezone, scores
        self.counted: set[date] = set()  # the UTC dates that have steps
        self.slept: list[datetime] = []  # the clock time at which each sleep began

    def read(self, file: File) -> Iterator[Event]:
        reader = {
            "sleep": self._sleep,
            "exercise": self._exercise,
            "weight": self._weight,
            "steps": self._steps,
            "altitude": self._floors,
            "resting_heart_rate": self._resting_hr,
        }[_kind(file)]
        return each(file.name, load_entries(file), reader, self._context.report)

    def _sleep(self, log: JsonObject) -> Iterator[Event]:
        levels = (log.get("levels") or {}).get("summary") or {}
        known = {
            "sleep_minutes": float(log["minutesAsleep"] or 0),
            "in_bed_minutes": log.get("timeInBed"),
            "awake_minutes": log.get("minutesAwake"),
            "sleep_latency_minutes": float(log.get("minutesToFallAsleep") or 0) or None,
            "sleep_quality_pct": self._scores.get(str(log.get("logId"))),
            # A `classic` log has none of these levels.
            "deep_minutes": levels.get("deep", {}).get("minutes"),
            "rem_minutes": levels.get("rem", {}).get("minutes"),
            "awakenings": levels.get("wake", {}).get("count"),
        }
        if known["sleep_minutes"]:
            values = {name: float(value) for name, value in known.items() if value is not None}
            start, end = stamp(log["startTime"], self._zone), stamp(log["endTime"], self._zone)
            self.slept.append(start.replace(tzinfo=None))
            yield Sleep(start, end, values, TRACKER)

    def _exercise(self, log: JsonObject) -> Iterator[Event]:
        start, active = _utc(log["startTime"]).astimezone(self._zone), float(log["activeDuration"]) / 1000
        end = after(start, float(log.get("duration", 0)) / 1000 or active)
        levels = {level["name"]: level["minutes"] for level in log.get("activityLevel") or ()}
        if active > LEFT_RUNNING_SECONDS and 2 * levels.get("sedentary", 0) > sum(levels.values()):
            self._context.report.note(
                "Where a Fitbit workout was left running, only its active minutes count."
            )
            active = 60 * (levels.get("fairly", 0) + levels.get("very", 0))
            end = after(start, active)
        yield Workout(
            start,
            end,
            active / 60,
            str(log["activityName"]),
            TRACKER,
            metres=metres(log.get("distance"), log.get("distanceUnit")),
            heart_rate=number(log.get("averageHeartRate")),
        )

    def _weight(self, log: JsonObject) -> Iterator[Event]:
        at = _utc(f"{log['date']} {log.get('time', '12:00:00')}").replace(tzinfo=self._zone)
        yield Reading("weight_kg", at, float(log["weight"]) / POUNDS_PER_KG)  # whatever the profile says

    def _steps(self, minute: JsonObject) -> Iterator[Event]:
        if steps := float(minute["value"]):  # a tracker on a shelf writes zeros too
            at = _utc(minute["dateTime"])
            self.counted.add(at.date())
            yield Reading("steps", at.astimezone(self._zone), steps, TRACKER, 60)

    def _floors(self, minute: JsonObject) -> Iterator[Event]:
        if feet := float(minute["value"]):
            at = _utc(minute["dateTime"]).replace(tzinfo=self._zone)
            yield Reading("floors", at, feet / FEET_PER_FLOOR, TRACKER, 60)

    def _resting_hr(self, day: JsonObject) -> Iterator[Event]:
        if rate := float(day["value"]["value"]):
            yield Daily(_utc(day["dateTime"]).date() - timedelta(days=1), {"resting_hr": rate}, TRACKER)


def _utc(text: str) -> datetime:
    """Fitbit writes MM/DD/YY HH:MM:SS in every country."""
    return stamp(f"20{text[6:8]}-{text[:2]}-{text[3:5]}{text[8:]}" if text[2:6:3] == "//" else text, UTC)
