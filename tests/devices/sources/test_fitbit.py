from datetime import datetime, timedelta

import pytest

from devices.reading.report import Report
from tests.devices.uploads import days_in

CLASSIC = {
    "logId": 7,
    "dateOfSleep": "2026-03-05",
    "startTime": "2026-03-04T23:00:00.000",
    "endTime": "2026-03-05T06:00:00.000",
    "type": "classic",
    "minutesToFallAsleep": 0,
    "minutesAsleep": 378,
    "minutesAwake": 42,
    "timeInBed": 420,
    "efficiency": 97,
    "levels": {"summary": {"asleep": {"minutes": 378}, "restless": {"minutes": 37}, "awake": {"minutes": 5}}},
}
SLEEPS = (
    "sleep_id,minutes_in_sleep_period,minutes_asleep,start_utc_offset,sleep_start,end_utc_offset,sleep_end\n"
)


def minutes(*pairs):
    return [{"dateTime": time, "value": str(value)} for time, value in pairs]


def test_a_classic_log_has_no_stages_and_counts_once_in_an_export_of_any_age(tmp_path):
    files = {
        "Ann/user-site-export/sleep-2026-02-03.json": [CLASSIC],
        "Ann/user-site-export/sleep-2026-03-05.json": [CLASSIC],
        "Ann/Sleep/sleep_score.csv": "sleep_log_entry_id,timestamp,overall_score\n"
        "7,2026-03-05T06:00:00Z,81\n",
        "Ann/Sleep/Sleep Score README.txt": "timestamp, overall_score - what they mean",
    }
    night = {
        "bedtime": 1380,
        "wake_time": 360,
        "sleep_minutes": 378,
        "in_bed_minutes": 420,
        "awake_minutes": 42,
    }
    assert days_in(tmp_path, files) == {
        "03-04": night | {"sleep_efficiency_pct": 90, "sleep_quality_pct": 81}
    }


def test_minute_steps_are_in_utc_and_neither_their_copy_nor_calories_add_to_them(tmp_path):
    files = {
        "steps-2026-03-04.json": minutes(
            ("03/04/26 10:00:00", 40), ("03/04/26 23:30:00", 7), ("03/08/26 10:00:00", 0)
        ),
        "calories-2026-03-04.json": minutes(("03/04/26 11:00:00", 3)),
        "altitude-2026-03-04.json": minutes(("03/04/26 10:00:00", 20)),
        "Physical Activity_GoogleData/steps_2026-03-01.csv": "timestamp,steps,data source\n"
        "2026-03-04T10:01:00Z,40,Charge 6\n2026-03-06T10:00:00Z,50,Charge 6\n"
        "2026-03-06T10:00:10Z,60,Phone Health Kit\n",
    }
    days = days_in(tmp_path, files)
    assert {day: values["steps"] for day, values in days.items()} == {"03-04": 40, "03-05": 7, "03-06": 50}
    assert days["03-04"]["floors"] == 2


def test_the_copy_of_sleep_fills_only_missing_nights_and_with_no_other_clue_is_utc_only_with_an_offset(
    tmp_path,
):
    copy = SLEEPS + (
        "1,420,391,+00:00,2026-03-04 23:00:00+0000,+00:00,2026-03-05 06:00:00+0000\n"
        "2,420,392,+00:00,2026-03-05 23:00:00+0000,+00:00,2026-03-06 06:00:00+0000\n"
        "3,420,393,-05:00,2026-03-07 03:00:00+0000,-05:00,2026-03-07 10:00:00+0000\n"
    )
    days = days_in(tmp_path, {"sleep-2026-03-05.json": [CLASSIC], "UserSleeps_2026-03-04.csv": copy})
    assert [(day["sleep_minutes"], day["bedtime"]) for day in days.values()] == [
        (378, 1380),
        (392, 1380),
        (393, 1320),
    ]


def test_recovery_goes_to_the_night_and_weight_is_in_pounds(tmp_path):
    files = {
        "resting_heart_rate-2026-03-05.json": [
            {"dateTime": "03/05/26 00:00:00", "value": {"value": 55.5}},
            {"dateTime": "03/06/26 00:00:00", "value": {"date": None, "value": 0.0}},
        ],
        "Daily Heart Rate Variability Summary - 2026-03-(4).csv": "timestamp,rmssd,nremhr\n"
        "2026-03-05T00:00:00,48.4,55",
        "weight-2026-03-04.json": [{"logId": 1, "weight": 176.37, "date": "03/04/26", "time": "23:59:59"}],
    }
    assert days_in(tmp_path, files) == {"03-04": {"resting_hr": 55.5, "hrv_ms": 48.4, "weight_kg": 80}}


def test_the_newer_tables_give_workouts_and_weight(tmp_path):
    files = {
        "UserExercises_2026.csv": "exercise_id,exercise_start,exercise_end,utc_offset,deletion_reason\n"
        "1,2026-03-05T01:00:00Z,2026-03-05T01:30:00Z,-05:00,UNSPECIFIED\n"
        "2,2026-03-06T10:00:00Z,2026-03-06T11:00:00Z,-05:00,USER\n",
        "weight.csv": "timestamp,weight grams\n2026-03-04T07:00:00Z,80500\n",
    }
    assert days_in(tmp_path, files) == {"03-04": {"exercise_minutes": 30, "weight_kg": 80.5}}


def test_a_workout_left_running_counts_its_active_minutes_and_a_long_hike_counts_whole(tmp_path):
    def log(day, **levels):
        activity = [{"name": name, "minutes": count} for name, count in levels.items()]
        return {
            "activityName": "Walk",
            "startTime": f"03/0{day}/26 08:00:00",
            "activeDuration": 36_000_000,
            "activityLevel": activity,
        }

    days = days_in(
        tmp_path, {"exercise-0.json": [log(4, sedentary=560, very=40), log(5, sedentary=90, lightly=510)]}
    )
    assert {day: values["exercise_minutes"] for day, values in days.items()} == {"03-04": 40, "03-05": 600}


def test_a_bad_entry_is_reported_and_the_others_are_kept(tmp_path):
    report = Report()
    days = days_in(
        tmp_path, {"sleep-2026-03-05.json": [CLASSIC | {"startTime": "soon"}, CLASSIC]}, report=report
    )
    assert days["03-04"]["sleep_minutes"] == 378
    assert [skipped.places for skipped in report.skipped.values()] == [
        ["upload.zip/sleep-2026-03-05.json, entry 1"]
    ]


def test_a_dashboard_file_with_a_line_above_its_title_is_still_in_pounds(tmp_path):
    text = "sep=;\nBody;;;\nDate;Weight;BMI;Fat\n2026-03-04;180;25,2;0\n2026-03-05;176,37;24,7;0\n"
    assert days_in(tmp_path, {"fitbit_export.csv": text}) == {"03-05": {"weight_kg": 80}}


def test_the_dashboard_gives_each_of_its_tables(tmp_path):
    text = (
        'Body\nDate,Weight,BMI,Fat\n"2026-03-04","180","25.2","0"\n"2026-03-05","180","25.2","0"\n'
        '"2026-03-06","176.37","24.7","0"\n\nActivities\nDate,Steps,Floors,Minutes Sedentary\n'
        '"2026-03-04","12,345","4","700"\n"2026-03-05","0","0","1,440"\n\n'
        "Sleep\nStart Time,End Time,Minutes Asleep,Minutes REM Sleep\n"
        '"2026-03-06 3:49AM","2026-03-06 9:00AM","0","N/A"\n'
        '"2026-03-04 11:36PM","2026-03-05 7:00AM","400","N/A"\n\n'
        'Food Log 20260304\nDaily Totals\n"","Calories","0"\n'
    )
    assert days_in(tmp_path, {"fitbit_export.csv": text}) == {
        "03-04": {"steps": 12345, "floors": 4, "bedtime": 1416, "wake_time": 420, "sleep_minutes": 400},
        "03-06": {"weight_kg": 80},
    }


def test_a_zero_written_as_text_is_still_no_time_to_fall_asleep(tmp_path):
    log = {"dateOfSleep": "2026-03-05", "minutesAsleep": "400", "minutesToFallAsleep": "0"}
    log |= {"startTime": "2026-03-04T23:00:00.000", "endTime": "2026-03-05T06:00:00.000"}
    night = days_in(tmp_path, {"sleep-2026-03-05.json": [log]})["03-04"]
    assert night["sleep_minutes"] == 400 and "sleep_latency_minutes" not in night


@pytest.mark.parametrize("hours", [-8, -5, 1, 9])
@pytest.mark.parametrize("is_utc", [True, False])
def test_when_a_sleep_was_saved_tells_whether_its_times_are_truly_utc(tmp_path, hours, is_utc):
    bed = datetime(2026, 3, 4, 23, 16)
    written = bed - timedelta(hours=hours * is_utc)
    stamps = [
        f"{at}+0000" for at in (written, written + timedelta(hours=7), bed + timedelta(hours=7.2 - hours))
    ]
    row = f"1,420,391,{hours:+03}:00,{stamps[0]},{hours:+03}:00,{stamps[1]},{stamps[2]}\n"
    days = days_in(tmp_path, {"UserSleeps_2026-03-04.csv": f"{SLEEPS.strip()},sleep_last_updated\n{row}"})
    assert (days["03-04"]["bedtime"], days["03-04"]["wake_time"]) == (23 * 60 + 16, 6 * 60 + 16)
