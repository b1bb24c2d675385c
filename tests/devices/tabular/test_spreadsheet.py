from datetime import date
from zoneinfo import ZoneInfo

import pytest

from devices.merging import merge
from devices.reading.harvest import harvest
from devices.reading.report import Column, Unreadable
from devices.reading.source import Context
from tests.devices.days import days_from
from tests.devices.tabular.reader import MARCH_4, MARCH_5, clock
from tests.reference import reference


@pytest.mark.parametrize(
    ("header", "text", "expected"),
    [
        ("Resting Heart Rate", "55", {"resting_hr": 55}),
        ("SLEEP MINUTES", "450", {"sleep_minutes": 450}),
        ("Sleep (hours)", "7.5", {"sleep_minutes": 450}),
        ("ExerciseHours", "0.5", {"exercise_minutes": 30}),
        ("Weight (lb)", "220.462", {"weight_kg": 100}),
        ("Bedroom temperature (°F)", "68", {"bedroom_temp_c": 20}),
        ("Tag: Read a book", "yes", {"tag:read_a_book": 1}),
    ],
)
def test_a_column_is_known_by_name_or_label_and_may_give_its_unit(read, header, text, expected):
    assert read(f"date,{header}\n2026-03-04,{text}\n")[MARCH_4] == pytest.approx(expected, abs=0.01)


def test_a_row_of_units_under_the_header_is_heeded(read):
    assert read("date,Weight\n,(lb)\n2026-03-04,220.46\n")[MARCH_4] == pytest.approx(
        {"weight_kg": 100}, abs=0.01
    )


def test_the_report_says_how_a_column_with_no_unit_was_read(read):
    assert read("date,Weight,Time asleep\n2026-03-04,70,7.5\n")[MARCH_4] == {
        "weight_kg": 70,
        "sleep_minutes": 450,
    }
    assert "read in kg" in read.notes
    assert "read as hours" in read.notes


def test_ratings_on_another_scale_are_left_out_whole(read):
    rows = "".join(f"2026-03-0{day},8000,{day},4\n" for day in range(4, 9))
    assert read("date,steps,mood,Sleep quality\n" + rows)[MARCH_4] == {"steps": 8000}
    assert "“mood” was not read" in read.notes
    assert "“Sleep quality” was not read" in read.notes


def test_bedtimes_without_pm_are_told_by_the_wake_times(read):
    days = read("date,bedtime,wake_time\n2026-03-04,10:30,6:30\n2026-03-05,12:15,7:00\n")
    assert [day["bedtime"] for day in days.values()] == [clock("22:30"), clock("0:15")]


def test_a_night_worker_keeps_a_morning_bedtime(read):
    assert read("date,bedtime,wake_time\n2026-03-04,08:30,15:30\n")[MARCH_4]["bedtime"] == clock("8:30")


def test_a_morning_bedtime_with_no_wake_time_stays_in_the_morning(read):
    days = read("date,bedtime,wake_time,sleep_minutes\n2026-03-04,08:30,,330\n2026-03-05,23:00,07:00,450\n")
    assert days[MARCH_4]["bedtime"] == clock("8:30")


def test_columns_that_only_resemble_a_metric_are_listed_and_not_read(read):
    days = read(
        "date,steps,Deep sleep %,Alcohol,Time awake (min),bedtime_estimate\n2026-03-04,80,20,yes,30,23:00\n"
    )
    assert days == {MARCH_4: {"steps": 80}}
    assert [column.name for column in read.report.unknown_columns] == [
        "Deep sleep %",
        "Alcohol",
        "Time awake (min)",
    ]


def test_a_table_with_no_known_name_can_be_mapped(read):
    text = "Mein Tagebuch\nWann;Schlaf (Std);Wein\n04.03.2026;7,5;ja\n05.03.2026;8;nein\n"
    with pytest.raises(Unreadable, match="lacks a date or time column"):
        read(text)
    assert read.report.unknown_columns[1] == Column("Schlaf (Std)", ["7,5", "8"])
    columns = {"Wann": "date", "Schlaf (Std)": "sleep_minutes", "Wein": "tag:wine"}
    days = read(text, columns=columns, night_date="evening")
    assert days[MARCH_4] == {"sleep_minutes": 450, "tag:wine": 1}
    assert read.report.unknown_columns == []


def test_of_two_columns_for_one_metric_the_second_is_named(read):
    assert read("date,steps,Steps\n2026-03-04,8000,500\n") == {MARCH_4: {"steps": 8000}}
    assert "Column 3 was not read" in read.notes


def test_two_rows_for_a_date_fill_each_other_in_and_a_conflict_is_reported(read):
    days = read("date,steps,mood,floors\n2026-03-04,8000,3,\n2026-03-04,500,3,7\n")
    assert days == {MARCH_4: {"steps": 500, "mood": 3, "floors": 7}}
    assert read.skipped == ["table.csv, row 3 (steps on 2026-03-04: 500 replaces 8000)"]


@pytest.mark.parametrize(
    "text",
    [
        "time,steps\n2026-03-04 09:00,100\n2026-03-04 23:30,20\n2026-03-05 00:30,3\n",
        "date,steps\n2026-03-04 09:00,100\n2026-03-04 23:30,20\n2026-03-05 00:30,3\n",
        "date,time,steps\n2026-03-04,9:00,100\n2026-03-04,11:30 pm,20\n2026-03-05,0:30,3\n",
        "time,steps\n2026-03-04T08:00Z,100\n2026-03-04T22:30Z,20\n2026-03-04T23:30Z,3\n",
        "time,steps\n2026-03-04T09:00-08:00,100\n2026-03-04T23:30-08:00,20\n2026-03-05T00:30-08:00,3\n",
    ],
)
def test_timed_readings_add_up_within_their_local_day(read, text):
    assert {day: values["steps"] for day, values in read(text).items()} == {MARCH_4: 120, MARCH_5: 3}


def test_the_hour_that_happens_twice_counts_twice_and_any_other_repeat_is_reported(read):
    days = read(
        "time,steps\n2025-10-26 02:30,10\n2025-10-26 02:30,10\n2025-10-26 09:00,5\n2025-10-26 09:00,5\n"
    )
    assert days[date(2025, 10, 26)]["steps"] == 25
    assert [place[:16] for place in read.skipped] == ["table.csv, row 5"]


def test_a_time_does_not_say_which_night_is_meant(read):
    rows = "2026-03-04 09:00,3,450\n2026-03-04 12:00,4,\n2026-03-04 18:00,5,\n"
    assert read("time,steps,sleep_minutes\n" + rows)[MARCH_4].get("sleep_minutes") is None
    assert read.skipped == ["table.csv, row 2 (sleep_minutes)"]


def test_each_member_gets_their_own_rows_in_their_own_zone(tmp_path):
    path = tmp_path / "steps.csv"
    path.write_text(
        "member,time,steps\nann,2026-03-04T20:00Z,1\nbo,2026-03-04T20:00Z,2\n,2026-03-04T20:00Z,4\n"
    )
    context = Context(ZoneInfo("UTC"), zones={"bo": ZoneInfo("Asia/Tokyo")})
    steps = {
        member: {day: merged.values["steps"] for day, merged in merge(records, order={}).items()}
        for member, records in harvest([path], context).items()
    }
    assert steps == {"ann": {MARCH_4: 1}, "bo": {MARCH_5: 2}}
    assert context.report.skipped["The row names no member"].places == ["steps.csv, row 4"]


def test_a_vendors_other_tables_are_not_taken_for_the_members_own(read):
    files = {"diary.csv": "date,mood\n2026-03-04,3\n", "other.csv": "timestamp,weight\n2026-03-04,70\n"}
    vendors = "Date,Step count,Move Minutes count\n2026-03-04,900,5\n"
    assert read(files | {"fit.csv": vendors}) == {MARCH_4: {"mood": 3, "steps": 900}}


def test_a_research_cohort_reads_as_written():
    day = days_from(reference("cohorts", "pmdata", "days.csv"), member="p01")[date(2019, 11, 1)]
    assert (day["bedtime"], day["sleep_minutes"], day["resting_hr"]) == (9, 378, 52.9)


def test_a_folder_of_the_members_own_tables_reads_as_they_do_alone(read):
    days = read({"a.csv": "Datum;steps;Laune\n14.03.2026;8.432;3\n", "b.csv": "Day,Paces\n2026-03-04,5\n"})
    assert list(days.values()) == [{"steps": 8432}]
    assert [column.name for column in read.report.unknown_columns] == ["Laune", "Paces"]


def test_a_weight_with_no_unit_that_may_be_in_pounds_is_not_guessed_at(read):
    table = "date,steps,Weight\n2026-03-04,10,220.46\n"
    assert read(table) == {MARCH_4: {"steps": 10}} and "may be in pounds" in read.notes
    assert read(table, columns={"Weight": "weight_lb"})[MARCH_4]["weight_kg"] == 100
    assert read(table, columns={"Weight": "weight_kg"})[MARCH_4]["weight_kg"] == 220.46
    assert read(table.replace("Weight", "weight_kg"))[MARCH_4]["weight_kg"] == 220.46
    assert read(table.replace("220.46", "70"))[MARCH_4]["weight_kg"] == 70


def test_feelings_are_read_on_their_own_scales_and_no_other(tmp_path):
    rows = [f"2026-03-0{day},4,7,450" for day in range(4, 9)]
    (tmp_path / "a.csv").write_text("\n".join(["date,energy,readiness,training_load", *rows]))
    assert days_from(tmp_path / "a.csv")[MARCH_4] == {"energy": 4, "readiness": 7, "training_load": 450}
    # A ring's readiness is out of 100, so its one low day is no 9 out of 10.
    rows = [f"2026-03-0{day},{score},450" for day, score in enumerate([9, 80, 75, 90, 66], 4)]
    (tmp_path / "b.csv").write_text("\n".join(["date,readiness,training_load", *rows]))
    assert days_from(tmp_path / "b.csv")[MARCH_4] == {"training_load": 450}


def test_a_column_may_begin_with_its_unit(read):
    columns = {"Hours of exercise": "exercise_minutes"}
    days = read("date,Hours of exercise\n2026-03-04,1.5\n", columns=columns)
    assert days[MARCH_4] == {"exercise_minutes": 90} and "no unit" not in read.notes


@pytest.mark.parametrize(
    ("night", "awake", "asleep"), [("03-04", 50, 400), ("03-28", 50, 340), ("03-04", "", None)]
)
def test_a_sleep_diary_gives_time_asleep_even_when_the_clocks_go_forward(read, night, awake, asleep):
    days = read(
        f"date,bedtime,wake_time,sleep_latency_minutes,awake_minutes\n2026-{night},23:00,07:00,30,{awake}\n"
    )
    assert [values.get("sleep_minutes") for values in days.values()] == [asleep]


@pytest.mark.parametrize(
    ("header", "text", "mg"),
    [
        ("Coffee (cups)", 4, 380),
        ("Cups of coffee", 4, 380),
        ("Coffees", 4, 380),
        ("Coffee", 190, 190),
        ("Decaf (mg)", 4, 4),
    ],
)
def test_cups_of_coffee_are_not_read_as_milligrams(read, header, text, mg):
    days = read(f"date,{header}\n2026-03-04,{text}\n", columns={header: "caffeine_mg"})
    assert days[MARCH_4] == {"caffeine_mg": mg}


def test_late_coffees_are_cups_too(read):
    days = read("date,Caffeine,Late coffees\n2026-03-04,3,1\n", columns={"Late coffees": "late_caffeine_mg"})
    assert days[MARCH_4] == {"caffeine_mg": 285, "late_caffeine_mg": 95}


def test_lying_in_after_the_last_waking_is_not_sleep(read):
    header = "date,bedtime,wake_time,in_bed_minutes,sleep_latency_minutes,awake_minutes"
    night = read(f"{header}\n2026-03-04,23:00,06:00,460,30,20\n")[MARCH_4]
    assert (night["sleep_minutes"], night["in_bed_minutes"]) == (370, 460)
