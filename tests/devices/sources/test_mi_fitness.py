"""The rows are made up, after other people's descriptions: no real export was to be had."""

import json
from datetime import datetime

import pytest

from devices.reading.report import Report
from tests.devices.uploads import days_in


def at(text):
    return int(datetime.fromisoformat(f"2025-{text}").timestamp())


def file(header, *rows):
    """Each row is its cells between `Sid` and `Value`, and then the value."""
    quoted = ((cells, json.dumps(value).replace('"', '""')) for cells, value in rows)
    lines = "".join(f'7,band,{cells},"{value}",1741200000\n' for cells, value in quoted)
    return f"Uid,Sid,{header},Value,UpdateTime\n{lines}"


STAGES = {"sleep_deep_duration": 80, "sleep_light_duration": 300, "sleep_rem_duration": 70}
NIGHT = {"bedtime": at("03-04T23:00+01"), "wake_up_time": at("03-05T07:00+01"), "timezone": 4}
NIGHT |= STAGES | {"duration": 450, "sleep_awake_duration": 30}
NAP = {"start_time": at("03-05T14:00+01"), "end_time": at("03-05T14:40+01")}
MARCH_5 = at("03-05T00:00Z")
RECORDS = file(
    "Key,Time",
    (f"sleep,{NIGHT['wake_up_time']}", NIGHT),
    (f"watch_night_sleep,{NIGHT['wake_up_time']}", NIGHT),
    (f"watch_daytime_sleep,{MARCH_5}", {"items": [NAP]}),
    (f"steps,{at('03-05T00:30+01')}", {"steps": 50}),
    (f"steps,{at('03-05T19:01+01')}", {"steps": 100}),
    (f"heart_rate,{MARCH_5}", {"bpm": 90}),
    (f"resting_heart_rate,{MARCH_5}", {"date_time": MARCH_5, "bpm": 55}),
    (f"weight,{at('03-05T07:30+01')}", {"weight": 71.5}),
)
REPORTS = file(
    "Tag,Key,Time",
    (f"daily_report,sleep,{MARCH_5}", {"sleep_score": 82, "segment_details": [NIGHT]} | STAGES),
    (f"daily_report,steps,{MARCH_5}", {"steps": 150}),
    (f"daily_mark,steps,{MARCH_5}", {"has_data": True}),
)
RUN = {"start_time": at("03-05T17:00+01"), "end_time": at("03-05T17:40+01"), "duration": 1800}
SPORT = file("Key,Time,Category", (f"outdoor_running,{RUN['start_time']},running", RUN))


def test_a_whole_export_counts_its_night_and_its_steps_once(tmp_path):
    files = {"a.csv": RECORDS, "b.csv": REPORTS, "c.csv": SPORT}
    files["20250306_7_MiFitness_user_member_profile.csv"] = "date,weight\n2025-03-01,90\n"
    days = days_in(tmp_path, files, report=(report := Report()))
    night = {"bedtime": 23 * 60, "sleep_minutes": 450, "deep_minutes": 80, "awake_minutes": 30}
    day = {"steps": 150, "steps_evening": 100, "nap_minutes": 40, "exercise_minutes": 30, "weight_kg": 71.5}
    assert days["03-04"].items() >= (night | {"sleep_quality_pct": 82, "resting_hr": 55}).items()
    assert days["03-05"].items() >= day.items() and len(days) == 2 and not report.skipped


@pytest.mark.parametrize("text", [RECORDS, REPORTS])
def test_either_file_alone_gives_the_night_on_its_own_clock(tmp_path, text):
    night = days_in(tmp_path, {"a.csv": text}, timezone="America/Denver")["03-04"]
    assert (night["bedtime"], night["sleep_minutes"]) == (23 * 60, 450)


def test_a_summer_night_with_the_winters_offset_is_on_the_summers_clock(tmp_path):
    night = NIGHT | {"bedtime": at("07-04T23:00+02"), "wake_up_time": at("07-05T07:00+02")}
    text = file("Key,Time", (f"watch_night_sleep,{night['bedtime']}", night))
    assert days_in(tmp_path, {"a.csv": text})["07-04"]["bedtime"] == 23 * 60


@pytest.mark.parametrize("value", [[], {}, {"bedtime": "x", "wake_up_time": 1}, NIGHT | {"bedtime": 10**18}])
def test_a_value_of_another_shape_is_named_and_costs_no_other(tmp_path, value):
    text = file("Key,Time", (f"sleep,{MARCH_5}", value), (f"sleep,{MARCH_5}", NIGHT))
    assert days_in(tmp_path, {"a.csv": text}, report=(report := Report()))["03-04"]["sleep_minutes"] == 450
    assert ["row 2" in skipped.places[0] for skipped in report.skipped.values()] == [True]


def test_non_breaking_spaces_in_a_value_are_spaces(tmp_path):
    text = RECORDS.replace(" ", "\N{NO-BREAK SPACE}")
    assert days_in(tmp_path, {"a.csv": text})["03-04"]["sleep_minutes"] == 450
