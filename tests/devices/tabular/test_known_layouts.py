"""Garmin Connect's sleep, Health Auto Export's CSV and Cronometer."""

from datetime import date

import pytest

from devices.reading.report import Ambiguous, Unreadable
from tests.devices.tabular.reader import MARCH_3, MARCH_4, MARCH_5, clock

GARMIN = (
    "Sleep Score 7 Days,Score,Resting Heart Rate,Body Battery,Pulse Ox,Respiration,Quality,Duration,"
    "Bedtime,Wake Time\n"
)
NIGHT = ",80,0,50,--,14,Good,7h 5min,22:40,6:00\n"
SERVINGS = "Day,Time,Group,Food Name,Amount,Energy (kcal),Alcohol (g),Caffeine (mg)\n"
BED = "date,bedtime,wake_time,sleep_minutes\n2026-03-04,23:00,07:00,450\n"
SLEEP = ",".join(f"Sleep Analysis [{stage}] (hr)" for stage in ("Asleep", "In Bed", "Core", "Deep", "REM"))


def test_garmins_dates_with_no_year_are_asked_about_and_may_cross_new_year(read):
    text = GARMIN + "".join(day + NIGHT for day in ("Jan 2", "Jan 1", "Dec 31"))
    with pytest.raises(Ambiguous, match="latest date is 2 January"):
        read(text)
    days = read(text, year="2025")
    assert list(days) == [date(2024, 12, 30), date(2024, 12, 31), date(2025, 1, 1)]
    assert "resting_hr" not in days[date(2025, 1, 1)] and not read.skipped


def test_a_leap_day_needs_no_more_than_its_neighbours(read):
    days = read(GARMIN + "".join(day + NIGHT for day in ("1-Mar", "29-Feb", "28-Feb")), year="2024")
    assert [day.day for day in days] == [27, 28, 29]


def test_garmins_translated_sleep_is_read_by_the_order_of_its_columns(read):
    header = "Datum,Wert,Ruhepuls,Body Battery,SpO2,Atmung,Qualität,Dauer,Schlafenszeit,Aufstehzeit\n"
    night = read(header + "2026-03-05" + NIGHT)[MARCH_4]
    assert (night["bedtime"], night["sleep_minutes"]) == (clock("22:40"), 425)


@pytest.mark.parametrize(
    "text",
    [
        "Laji,Päivä,Suosikki,Nimi,Matka,Kalorit,Aika\nJuoksu,2026-03-04 17:30:10,false,J,6,410,00:36:00\n",
        "Data/Hora,Sono [Total] (hr),Sono [REM] (hr)\n2026-03-04 00:00:00,7.5,1.2\n",
        "Datum,Schritte,Gewicht\n2026-03-04,8000,70\n",
    ],
)
def test_a_file_in_a_language_that_cairn_lacks_says_so(read, text):
    with pytest.raises(Unreadable, match="language"):
        read(text)


def test_an_older_health_auto_export_does_not_add_the_night_to_its_stages(read):
    days = read(f"Date,{SLEEP} \n2026-03-04 00:00:00,7,8,4,1,2,\n2026-03-05 00:00:00,0.0,6,4,1,1,\n")
    stages = {"deep_minutes": 60, "rem_minutes": 120}
    assert (
        days[MARCH_3] == {"sleep_minutes": 420, "in_bed_minutes": 480, "sleep_efficiency_pct": 87.5} | stages
    )
    assert days[MARCH_4] == {"sleep_minutes": 360, "deep_minutes": 60, "rem_minutes": 60}


def test_health_auto_exports_hours_add_up_to_their_day(read):
    rows = "".join(f"2026-03-04 {hour:02}:00:00,100.5\n" for hour in range(8, 20))
    assert read("Date/Time,Step Count (count)\n" + rows)[MARCH_4]["steps"] == 1206


def test_a_members_table_that_borrows_one_of_the_apps_names_stays_theirs(read):
    text = "Date,Exercise (min),Active Energy (kcal)\n2026-03-04,30,500\n"
    assert read(text) == {MARCH_4: {"exercise_minutes": 30}}


def test_timed_servings_give_late_caffeine_and_the_last_meal_and_count_once_beside_their_summary(read):
    rows = [
        "2026-03-04,8:00 AM,Breakfast,Coffee,1 cup,2,0,95",
        "2026-03-04,4:00 PM,Snacks,Coffee,1 cup,2,0,95",
        "2026-03-04,4:00 PM,Snacks,Chocolate,30 g,170,0,20",
        "2026-03-04,8:00 PM,Dinner,Wine,2 glasses,240,28,",
        "2026-03-05,,Dinner,Bread,2 slices,160,0.5,0",
    ]
    summary = "Date,Energy (kcal),Alcohol (g),Caffeine (mg),Completed\n2026-03-04,414,28,210,false\n"
    days = read({"servings.csv": SERVINGS + "\n".join(rows), "dailysummary.csv": summary, "bed.csv": BED})
    names = "caffeine_mg", "late_caffeine_mg", "alcohol_drinks", "meal_to_bed_minutes"
    assert [days[MARCH_4][name] for name in names] == [210, 115, 2, 180]
    assert days[MARCH_5] == {"caffeine_mg": 0, "alcohol_drinks": 0, "eaten_kcal": 160}


def test_an_untimed_dinner_does_not_make_lunch_the_last_meal(read):
    rows = "2026-03-04,1:00 PM,Lunch,Soup,1 bowl,300,0,0\n2026-03-04,,Dinner,Pasta,1 plate,700,0,0\n"
    assert "meal_to_bed_minutes" not in read({"servings.csv": SERVINGS + rows, "bed.csv": BED})[MARCH_4]


def test_a_summary_by_meal_counts_its_total_once_and_an_empty_day_is_unknown(read):
    rows = "2026-03-04,Lunch,500,60,true\n2026-03-04,Dinner,700,5,true\n2026-03-04,Total,1200,65,true\n"
    text = f"Date,Group,Energy (kcal),Caffeine (mg),Completed\n{rows}2026-03-05,Total,,,false\n"
    assert read(text) == {MARCH_4: {"caffeine_mg": 65, "eaten_kcal": 1200}}
