"""The tables are made up, after Android's source: no real export was to be had."""

import io
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from devices.reading.database import open_database
from devices.reading.report import Report, Unreadable
from devices.reading.source import File
from tests.devices.sources import test_samsung_health as samsung
from tests.devices.uploads import days_in

RECORD = "row_id INTEGER PRIMARY KEY, app_info_id INTEGER"
SPAN = f"{RECORD}, start_time INTEGER, start_zone_offset INTEGER, end_time INTEGER, end_zone_offset INTEGER"
LOCAL = "local_date_time_start_time INTEGER AS (start_time + 1000 * start_zone_offset)"
MOMENT = f"{RECORD}, time INTEGER, zone_offset INTEGER"
SCHEMA = {
    "application_info_table": "row_id INTEGER PRIMARY KEY, package_name TEXT",
    "health_data_category_priority_table": "health_data_category INTEGER, app_id_priority_order TEXT",
    "steps_record_table": f"{SPAN}, count INTEGER, {LOCAL}",
    "sleep_session_record_table": f"{SPAN}, {LOCAL}",
    "sleep_stages_table": "parent_key, stage_start_time INTEGER, stage_end_time INTEGER, stage_type TEXT",
    "exercise_session_record_table": SPAN,
    "nutrition_record_table": f"{SPAN}, energy REAL",
    "weight_record_table": f"{MOMENT}, weight REAL",
    "resting_heart_rate_record_table": f"{MOMENT}, beats_per_minute TEXT",
    "heart_rate_variability_rmssd_record_table": f"{MOMENT}, heart_rate_variability_millis REAL",
    "menstruation_period_record_table": SPAN,
    "menstruation_flow_record_table": f"{MOMENT}, flow INTEGER",
}
PHONE, WATCH = 1, 2


def iso(text):
    return f"2025-03-{text.replace(' ', 'T')}:00+01:00"


def ms(text):
    return int(datetime.fromisoformat(iso(text)).timestamp() * 1000)


def span(app, start, end, *more):
    return None, app, ms(start), 3600, ms(end), 3600, *more


def moment(at, value):
    return None, WATCH, ms(at), 3600, value


def export(folder, script="", **rows):
    """A table goes by the start of its name."""
    path = folder / "made.db"
    path.unlink(missing_ok=True)
    rows |= {"application": [(PHONE, "a.phone"), (WATCH, "z.watch")], "health_data": [(1, "2,1"), (5, "2,1")]}
    with closing(sqlite3.connect(path)) as database, database:
        for table, columns in SCHEMA.items():
            database.execute(f"CREATE TABLE {table} ({columns})")
            for row in next((rows[name] for name in rows if table.startswith(name)), ()):
                database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        database.executescript(script)
    return {"health_connect_export.db": path.read_bytes()}


STAGES = [("04 23:00", "04 23:20", 1), ("04 23:20", "05 05:00", 4), ("05 05:00", "05 07:00", 6)]
A_DAY = {
    "steps": [span(WATCH, "04 10:00", "04 10:30", 3000)],
    "sleep_session": [span(WATCH, "04 23:00", "05 07:00")],
    "sleep_stages": [(1, ms(start), ms(end), stage) for start, end, stage in STAGES],
    "exercise": [span(WATCH, "04 17:00", "04 17:45")],
    "nutrition": [span(PHONE, "04 19:00", "04 19:01", 600_000), span(PHONE, "04 22:00", "04 22:01", 2000)],
    "weight": [moment("04 08:00", 71_500)],
    "resting": [moment("05 08:00", 55)],
    "heart_rate": [moment("05 03:00", 42)],
}
PUSH = {
    "timestamp": iso("05 12:00"),
    "app_version": "1",
    "steps": [{"start_time": iso("04 10:00"), "end_time": iso("04 10:30"), "count": 3000}],
    "sleep": [
        {
            "session_end_time": iso("05 07:00"),
            "duration_seconds": 8 * 3600,
            "stages": [{"start_time": iso(a), "end_time": iso(b), "stage": stage} for a, b, stage in STAGES],
        }
    ],
    "exercise": [{"start_time": iso("04 17:00"), "end_time": iso("04 17:45")}],
    "nutrition": [{"start_time": iso("04 19:00"), "end_time": iso("04 19:01"), "calories": 600}],
    "weight": [{"time": iso("04 08:00"), "kilograms": 71.5}],
    "resting_heart_rate": [{"time": iso("05 08:00"), "bpm": 55}],
    "heart_rate_variability": [{"time": iso("05 03:00"), "rmssd_millis": 42}],
}


def test_the_export_gives_what_the_webhook_gives_and_both_together_count_once(tmp_path):
    files = export(tmp_path, **A_DAY)
    days = days_in(tmp_path, files, timezone="Pacific/Auckland")  # its records have their own clock
    expected = {"steps": 3000, "sleep_minutes": 460, "rem_minutes": 120, "exercise_minutes": 45, "hrv_ms": 42}
    expected |= {"meal_to_bed_minutes": 240, "weight_kg": 71.5, "resting_hr": 55, "bedtime": 23 * 60}
    assert expected.items() <= days["03-04"].items()
    assert days == days_in(tmp_path, {"push.json": PUSH}) == days_in(tmp_path, files | {"push.json": PUSH})


def test_a_night_in_samsungs_file_and_in_health_connect_counts_once(tmp_path):
    own = {"a.csv": samsung.file("shealth.sleep", samsung.SLEEP, samsung.NIGHT)}
    days = days_in(tmp_path, export(tmp_path, **A_DAY) | own)
    assert days["03-04"]["sleep_minutes"] == 432 and not any(day.get("nap_minutes") for day in days.values())


def test_apps_never_add_up_and_the_members_own_order_decides(tmp_path):
    steps = [span(PHONE, "04 10:00", "04 10:30", 3300), span(WATCH, "04 10:00", "04 10:30", 3000)]
    steps += [span(PHONE, "05 10:00", "05 10:30", 2000), span(WATCH, "05 00:00", "05 23:59", 9000)]
    nights = [span(PHONE, "04 22:00", "05 07:00"), span(WATCH, "04 23:00", "05 07:00")]
    days = days_in(tmp_path, export(tmp_path, steps=steps, sleep_session=nights))
    assert (days["03-04"]["steps"], days["03-05"]["steps"], days["03-04"]["sleep_minutes"]) == (
        3000,
        9000,
        480,
    )


def test_a_bad_row_or_table_is_named_and_the_rest_is_kept(tmp_path):
    rows = A_DAY | {"steps": [*A_DAY["steps"], span(WATCH, "04 11:00", "04 11:30", "many")]}
    script = "UPDATE sleep_stages_table SET stage_type = 99; ALTER TABLE weight_record_table DROP weight;"
    day = days_in(tmp_path, export(tmp_path, script, **rows), report=(report := Report()))["03-04"]
    assert day["steps"] == 3000 and not {"sleep_minutes", "weight_kg"} & day.keys()
    places = " ".join(place for skipped in report.skipped.values() for place in skipped.places)
    assert "steps_record_table, row 2" in places and "no column weight" in places and "03-04 23:00" in places


@pytest.mark.parametrize(
    "script",
    [
        "CREATE VIEW weight_record_table AS SELECT 1741075200000 AS time, 80000 AS weight",
        "CREATE VIRTUAL TABLE weight_record_table USING fts5(time, weight);"
        "INSERT INTO weight_record_table VALUES (1741075200000, 80000)",
        "CREATE TABLE weight_record_table (time, weight AS (80000));"
        "INSERT INTO weight_record_table VALUES (1741075200000)",
    ],
)
def test_the_files_own_sql_is_never_run(tmp_path, script):
    day = days_in(tmp_path, export(tmp_path, f"DROP TABLE weight_record_table; {script}", **A_DAY))["03-04"]
    assert day["steps"] == 3000 and "weight_kg" not in day


def test_a_database_that_is_cut_off_or_too_long_is_refused_with_the_cause(tmp_path, monkeypatch):
    files = export(tmp_path, **A_DAY)
    with pytest.raises(Unreadable, match="damaged or cut off"):
        days_in(tmp_path, {name: data[:9000] for name, data in files.items()})
    monkeypatch.setattr("devices.reading.database.MAX_ROWS", 2)
    with pytest.raises(Unreadable, match="over 2 rows"):
        days_in(tmp_path, files)


def test_the_copy_lies_where_a_killed_reader_is_swept_up_after(tmp_path, monkeypatch):
    (data,) = export(tmp_path, **A_DAY).values()
    monkeypatch.setattr("devices.reading.scratch._root", tmp_path)
    with open_database(File("export.db", len(data), data, lambda: io.BytesIO(data))):
        assert list(tmp_path.glob(".cairn-scratch-*/*.db"))
    assert not list(tmp_path.glob(".cairn-scratch-*"))


def test_stages_of_endless_sleeps_are_refused_before_they_fill_the_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("devices.reading.stages.MOST_SLEEPS", 2)
    stages = [(parent, ms("04 23:00"), ms("04 23:20"), 4) for parent in range(3)]
    with pytest.raises(Unreadable, match="over 2 sleeps"):
        days_in(tmp_path, export(tmp_path, sleep_stages=stages))


def test_a_period_gives_each_of_its_days_once(tmp_path):
    periods = [span(PHONE, "02 00:00", "05 00:00")]
    flows = [moment("03 12:00", 2), moment("30 00:30", 1)]
    days = days_in(tmp_path, export(tmp_path, menstruation_period=periods, menstruation_flow=flows))
    assert days == {f"03-{day}": {"period": 1} for day in ("02", "03", "04", "30")}
