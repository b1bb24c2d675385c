from datetime import datetime, timedelta

import pytest

from devices.reading.report import Report
from tests.devices.uploads import days_in

SLEEP = "efficiency,sleep_score," + ",".join(
    f"com.samsung.health.sleep.{name}" for name in ("start_time", "end_time", "time_offset", "datauuid")
)
NIGHT = "90.0,80,2025-03-04 22:00:00.000,2025-03-05 06:00:00.000,UTC+0100,n1"


def file(kind, header, *rows):
    return f"\ufeffcom.samsung.{kind},6307003,7\n{header}\n" + "".join(f"{row},\n" for row in rows)


def stages(*rows):
    lines = (f"n1,2025-03-{start}:00.000,2025-03-{end}:00.000,{code}" for start, end, code in rows)
    return file("health.sleep_stage", "sleep_id,start_time,end_time,stage", *lines)


def test_stages_give_the_time_asleep_once_however_often_they_repeat(tmp_path):
    light, awake = ("04 22:00", "05 03:00", 40002), ("05 03:00", "05 03:30", 40001)
    deep, rem = ("05 03:30", "05 05:00", 40003), ("05 05:00", "05 06:40", 40004)  # past the edited end
    files = {"a.csv": file("shealth.sleep", SLEEP, NIGHT), "b.csv": stages(light, light, awake, deep, rem)}
    night = days_in(tmp_path, files)["03-04"]
    assert [night[f"{name}_minutes"] for name in ("sleep", "awake", "deep", "rem")] == [450, 30, 90, 60]


def test_with_only_some_of_its_stages_a_night_is_its_length_times_its_efficiency(tmp_path):
    files = {"a.csv": file("shealth.sleep", SLEEP, NIGHT), "b.csv": stages(("04 22:00", "04 23:00", 40002))}
    night = days_in(tmp_path, files)["03-04"]
    assert night["sleep_minutes"] == 432 and "deep_minutes" not in night


def test_a_longer_guess_by_the_phone_does_not_displace_the_measured_night(tmp_path):
    guess = "0.0,,2025-03-04 21:00:00.000,2025-03-05 07:00:00.000,UTC+0100,n2"
    night = days_in(tmp_path, {"a.csv": file("shealth.sleep", SLEEP, guess, NIGHT)})["03-04"]
    assert (night["bedtime"], night["sleep_minutes"], night["in_bed_minutes"]) == (23 * 60, 432, 480)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Asia/Tokyo", "America/Denver"])
def test_a_night_is_on_its_own_clock_wherever_the_member_lives_now(tmp_path, zone):
    night = days_in(tmp_path, {"a.csv": file("health.sleep", SLEEP, NIGHT)}, timezone=zone)["03-04"]
    assert (night["bedtime"], night["wake_time"]) == (23 * 60, 7 * 60)


def test_waking_after_the_clocks_change_is_on_the_new_clock(tmp_path):
    row = "90.0,80,2025-03-29 22:00:00.000,2025-03-30 06:00:00.000,UTC+0100,n1"
    assert days_in(tmp_path, {"a.csv": file("shealth.sleep", SLEEP, row)})["03-29"]["wake_time"] == 8 * 60


def test_steps_are_the_merged_total_or_the_best_device_and_never_a_sum(tmp_path):
    trend = ("0,9000,1741046400000", "-2,8000,1741046400000")
    summary = ("9000,1741046400000", "3000,2025-03-05 00:00:00.000", "4000,2025-03-05 00:00:00.000")
    files = {
        "a.csv": file("shealth.step_daily_trend", "source_type,count,day_time", *trend),
        "b.csv": file("shealth.tracker.pedometer_day_summary", "step_count,day_time", *summary),
        "c.csv": file("shealth.goal", "date,steps", "2025-03-04,6000"),
    }
    days = days_in(tmp_path, files, timezone="America/Denver", report=(report := Report()))
    assert days == {"03-04": {"steps": 8000}, "03-05": {"steps": 4000}}
    assert "goal" in report.notes[0]


def test_a_long_file_is_read_in_parts_and_loses_no_row(tmp_path, monkeypatch):
    monkeypatch.setattr("devices.reading.table.ROWS_IN_A_PART", 20)
    days = [datetime(2025, 1, 1, 7) + timedelta(n) for n in range(63)]  # the last few read both ways
    rows = (f"{at:%d/%m/%Y %H:%M},70" for at in days)
    found = days_in(tmp_path, {"a.csv": file("health.weight", "start_time,weight", *rows)})
    assert found == {f"{at:%m-%d}": {"weight_kg": 70} for at in days}


def test_a_broken_night_is_its_parts_with_the_score_of_the_whole(tmp_path):
    first = "90.0,,2025-03-04 22:00:00.000,2025-03-05 01:00:00.000,UTC+0100,n1,whole"
    second = "80.0,,2025-03-05 02:00:00.000,2025-03-05 06:00:00.000,UTC+0100,n2,whole"
    whole = "2025-03-04 22:00:00.000,2025-03-05 06:00:00.000,71,whole"
    files = {
        "a.csv": file("shealth.sleep", f"{SLEEP},combined_id", first, second),
        "b.csv": file("shealth.sleep_combined", "start_time,end_time,sleep_score,datauuid", whole),
    }
    night = days_in(tmp_path, files)["03-04"]
    assert (night["sleep_minutes"], night["sleep_quality_pct"], night["wake_time"]) == (162 + 192, 71, 7 * 60)


def test_steps_come_from_the_summary_of_activity_under_any_prefix(tmp_path):
    header = "com.samsung.shealth.activity.step_count,com.samsung.shealth.activity.day_time"
    text = file("shealth.activity.day_summary", header, "8000,2025-03-04 00:00:00.000")
    assert days_in(tmp_path, {"a.csv": text}) == {"03-04": {"steps": 8000}}
