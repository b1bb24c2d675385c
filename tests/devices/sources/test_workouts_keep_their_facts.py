"""Expected values are read by eye from the exports."""

import json
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from devices.events import RATING, Workout
from devices.merging import merge
from devices.reading.harvest import harvest
from devices.reading.report import Answers, Report
from devices.reading.source import Context
from devices.records import WORKOUT, Record, to_record, workout_of
from tests.devices.days import days_from
from tests.reference import reference

ZONE = ZoneInfo("Europe/Berlin")
DAY, START = date(2026, 3, 4), datetime(2026, 3, 4, 17, tzinfo=ZONE)


def workouts_in(path):
    records = harvest([path], Context(ZONE, Report(), Answers()))[""]
    return [workout_of(record) for record in records if record.key.startswith(WORKOUT)]


def run(start=START, minutes=40, **facts):
    return Workout(start, start + timedelta(minutes=minutes), minutes, **facts)


@pytest.mark.parametrize(
    "path, day, facts",
    [
        ("garmin/a", "2023-05-26", {"metres": 2459.46, "heart_rate": 121, "load": 18.911}),
        ("garmin/b/Activities.csv", "2025-10-01", {"metres": 8980, "heart_rate": 139}),
        ("garmin/b/Activities.csv", "2025-07-28", {"metres": 1000, "heart_rate": 97}),
        ("strava/a", "2022-12-19", {"metres": 1698.549}),
        ("whoop/a", "2024-06-24", {"metres": 4068.88, "heart_rate": 161, "load": 10.6}),
    ],
)
def test_an_export_gives_distance_heart_rate_and_load(path, day, facts):
    found = [
        each.facts for each in workouts_in(reference(f"exports/{path}")) if str(each.start.date()) == day
    ]
    assert pytest.approx(facts, abs=0.01) in found


@pytest.mark.parametrize("steps, metres", [("5,000", 5000), ("8,047", 8046.72), ("--", None)])
def test_garmins_list_is_in_km_or_miles_as_its_steps_show(tmp_path, steps, metres):
    (path := tmp_path / "Activities.csv").write_text(
        "Activity Type,Date,Distance,Time,Avg HR,Avg Stride Length,Steps\n"
        f'Running,2026-03-04 17:00:00,"5.00",00:40:00,999,"1.00","{steps}"\n'
    )
    (workout,) = workouts_in(path)
    assert (workout.minutes, workout.metres, workout.heart_rate) == (40, metres, None)


def test_a_workout_stored_without_facts_is_filled_in_and_not_doubled():
    data = '{"end":"2026-03-04T17:40:00+01:00","minutes":40,"sport":"","start":"2026-03-04T17:00:00+01:00"}'
    old, new = Record("strava", "workout|2026-03-04T16:00:00|", DAY, data), to_record("strava", run(effort=6))
    assert to_record("strava", run()) == old
    assert merge([old], order={})[DAY].values == {"exercise_minutes": 40}
    for records in [old, new], [new, old]:
        assert merge(records, order={})[DAY].values == {"exercise_minutes": 40, "training_load": 240}


def test_an_effort_given_on_strava_counts_for_the_watchs_record_of_that_run():
    records = [to_record("garmin", run(minutes=42)), to_record("strava", run(effort=5))]
    assert merge(records, order={})[DAY].values == {"exercise_minutes": 42, "training_load": 210}


def test_a_days_load_is_unknown_until_each_session_has_an_effort():
    records = [to_record("strava", run(effort=5)), to_record("strava", run(START - timedelta(hours=8)))]
    assert merge(records, order={})[DAY].values == {"exercise_minutes": 80}


def test_a_rating_whose_workout_is_gone_counts_for_nothing():
    assert merge([to_record("own", run(device=f"{RATING}1", effort=5))], order={}) == {}


@pytest.mark.parametrize(("code", "name"), [("56", "running_km"), ("8", "cycling_km"), ("37", "walking_km")])
def test_an_android_phone_says_which_sport_a_distance_is_of(tmp_path, code, name):
    times = {"start_time": "2026-03-04T16:00:00Z", "end_time": "2026-03-04T16:40:00Z"}
    sent = {"timestamp": "2026-03-05T07:00:00Z", "app_version": "1.0"}
    sent["exercise"] = [{"type": code, "distance_meters": 4200, **times}]
    (path := tmp_path / "sent.json").write_text(json.dumps(sent))
    assert days_from(path)[DAY][name] == 4.2
