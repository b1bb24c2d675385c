import struct
from datetime import UTC, datetime

import pytest
from fitdecode.utils import compute_crc

from devices.reading.report import Report, Unreadable
from tests.devices.uploads import days_in, zipped

NIGHT = {
    "calendarDate": "2026-03-05",
    "sleepStartTimestampGMT": "2026-03-04T22:00:00.0",
    "sleepEndTimestampGMT": "2026-03-05T05:00:00.0",
    "deepSleepSeconds": 3600,
    "lightSleepSeconds": 15000,
    "remSleepSeconds": 5400,
    "awakeSleepSeconds": 1200,
}
START = datetime(2026, 3, 4, 23, 30, tzinfo=UTC)


def fit(*, minutes=30, offset_hours=None, kind=4):
    """A FIT file of one session that starts at START. Each field is a number and a 32-bit value."""

    def message(number, fields):
        layout = b"".join(bytes([field, 4, 0x86]) for field in fields)
        definition = struct.pack("<BBBHB", 0x40, 0, 0, number, len(fields)) + layout
        return definition + struct.pack(f"<B{len(fields)}I", 0, *fields.values())

    start = int((START - datetime(1989, 12, 31, tzinfo=UTC)).total_seconds())
    body = message(0, {0: kind, 4: start}) + message(18, {2: start, 8: minutes * 60_000})
    if offset_hours is not None:
        body += message(34, {253: start, 5: start + offset_hours * 3600})
    data = struct.pack("<BBHI4s", 12, 16, 2000, len(body), b".FIT") + body
    return data + struct.pack("<H", compute_crc(data))


def test_stubs_and_placeholders_make_no_night_and_no_error(tmp_path):
    usual = {
        "sleepStartTimestampGMT": "2026-03-06T21:00:00.0",
        "sleepEndTimestampGMT": "2026-03-07T05:00:00.0",
    }
    placeholders = [
        usual | {"sleepWindowConfirmationType": kind, "deepSleepSeconds": 0}
        for kind in ("UNCONFIRMED", "OFF_WRIST")
    ]
    report = Report()
    days = days_in(tmp_path, {"sleepData.json": [{"retro": False}, NIGHT, *placeholders]}, report=report)
    stages = {"deep_minutes": 60, "rem_minutes": 90, "awake_minutes": 20}
    assert days == {"03-04": {"bedtime": 1380, "wake_time": 360, "sleep_minutes": 400} | stages}
    assert not report.skipped


def test_a_night_entered_by_hand_has_no_stages(tmp_path):
    by_hand = NIGHT | {"deepSleepSeconds": 0, "remSleepSeconds": 0, "awakeSleepSeconds": 0}
    assert days_in(tmp_path, {"sleepData.json": [by_hand]})["03-04"].keys() == {
        "bedtime",
        "wake_time",
        "sleep_minutes",
    }


def test_the_days_file_says_where_the_member_slept(tmp_path):
    day = {
        "calendarDate": "2026-03-05",
        "wellnessStartTimeGmt": "2026-03-05T01:00:00.0",
        "wellnessStartTimeLocal": "2026-03-05T00:00:00.0",
        "totalSteps": 6000,
        "floorsAscendedInMeters": 9.2,
        "restingHeartRate": 53,
        "currentDayRestingHeartRate": 49,
    }
    unworn = [{"calendarDate": "2026-03-06", "totalSteps": 0}, {"calendarDate": "2026-03-07"}]
    old = {"calendarDate": {"date": "Mar 8, 2026 12:00:00 AM"}, "totalSteps": 70}
    days = days_in(tmp_path, {"a_sleepData.json": [NIGHT], "b_UDSFile.json": [day, *unworn, old]})
    night = days.pop("03-04")
    assert (night["bedtime"], night["resting_hr"]) == (21 * 60, 49)
    assert days == {"03-05": {"steps": 6000, "floors": 3}, "03-08": {"steps": 70}}


def test_fit_files_in_nested_zips_do_not_repeat_the_summarized_workouts(tmp_path):
    summary = {"startTimeGmt": START.timestamp() * 1000 + 90_000, "duration": 1_740_000}
    files = {
        "DI-Connect-Fitness/summarizedActivities.json": [{"summarizedActivitiesExport": [summary]}],
        "DI-Connect-Uploaded-Files/Part1.zip": zipped({"1.fit": fit(), "2.fit": fit(minutes=600, kind=32)}),
    }
    assert days_in(tmp_path, files) == {"03-05": {"exercise_minutes": 29}}


def test_a_fit_file_is_dated_by_its_own_clock_where_it_has_one(tmp_path):
    assert days_in(tmp_path, {"run.fit": fit()}) == {"03-05": {"exercise_minutes": 30}}
    assert days_in(tmp_path, {"run.fit": fit(offset_hours=-5)}) == {"03-04": {"exercise_minutes": 30}}


@pytest.mark.parametrize("content", [fit()[:-9], fit()[:17] + b"\0" + fit()[18:]], ids=["cut off", "changed"])
def test_a_damaged_fit_file_is_named(tmp_path, content):
    with pytest.raises(Unreadable, match=r"run\.fit is damaged"):
        days_in(tmp_path, {"run.fit": content})


@pytest.mark.parametrize(
    "text",
    [
        'Activity Type,Date,Time,Steps\nRunning,2026-03-04 18:00:00,"00:06:28.8","7,902"\n',
        'Aktivitätstyp,Datum,Zeit\nLaufen,2026-03-04 18:00:00,"06:28,8"\n',
    ],
)
def test_the_activities_list_gives_workouts_and_no_steps(tmp_path, text):
    ran = {"exercise_minutes": 6.48, "cycling_km": 0, "walking_km": 0}
    assert days_in(tmp_path, {"Activities.csv": text}) == {"03-04": ran}


def test_weekly_averages_give_no_nights_and_say_so(tmp_path):
    text = "\ufeffDate,Avg Duration,Avg Bedtime,Avg Wake Time\nOct 1-7,7h 40min,12:12 AM,8:09 AM\n"
    with pytest.raises(Unreadable, match="weekly averages"):
        days_in(tmp_path, {"Sleep.csv": text})


def test_two_workouts_that_start_in_one_minute_are_two_but_a_repeated_row_is_one(tmp_path):
    run, yoga = "Running,2026-03-04 07:02,00:30:00\n", "Yoga,2026-03-04 07:02,00:20:00\n"
    days = days_in(tmp_path, {"Activities.csv": "Activity Type,Date,Time\n" + run + yoga + run})
    assert days["03-04"]["exercise_minutes"] == 50
