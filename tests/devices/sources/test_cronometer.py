import csv

import pytest

from tests.devices.days import days_from
from tests.devices.uploads import days_in
from tests.reference import reference


def test_a_long_diary_is_read_in_parts_and_a_day_that_lies_across_two_is_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("devices.reading.table.ROWS_IN_A_PART", 2)
    rows = [f"2026-03-{day},{hour}:00,Coffee,1 cup,5,90" for day in (14, 15) for hour in (10, 10, 15)]
    text = "\n".join(["Day,Time,Food Name,Amount,Energy (kcal),Caffeine (mg)", *rows, ""])
    days = days_in(tmp_path, {"servings.csv": text, "servings (1).csv": text})
    assert days == {day: {"caffeine_mg": 270, "eaten_kcal": 15} for day in ("03-14", "03-15")}


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_a_download_made_at_noon_does_not_shorten_its_day(tmp_path, names):
    noon = "Day,Time,Food Name,Amount,Energy (kcal),Caffeine (mg)\n2026-03-14,10:00,Coffee,1 cup,0,90\n"
    later = noon + "2026-03-14,15:00,Coffee,1 cup,0,90\n"
    days = days_in(tmp_path, {f"{names[0]}.csv": noon, f"{names[1]}.csv": later})
    assert days == {"03-14": {"caffeine_mg": 180}}


def test_a_cell_may_repeat_the_unit_of_its_header(tmp_path):
    text = "Day,Food Name,Amount,Energy (kcal),Alcohol (g)\n2026-03-14,Wine,2 glasses,250 kcal,28 g\n"
    assert days_in(tmp_path, {"s.csv": text}) == {"03-14": {"alcohol_drinks": 2, "eaten_kcal": 250}}


def test_calories_are_the_days_servings_once_and_water_alone_is_unknown(tmp_path):
    rows = ["14,08:00,Oats,1,350.5", "14,,Soup,1,600", "14,19:00,Stew,1,900", "15,08:00,Water,1,0"]
    servings = "Day,Time,Food Name,Amount,Energy (kcal)\n" + "".join(f"2026-03-{row}\n" for row in rows)
    summary = "Date,Energy (kcal),Completed\n2026-03-14,1850.5,false\n2026-03-16,2100,true\n"
    days = days_in(tmp_path, {"servings.csv": servings, "dailysummary.csv": summary})
    assert days == {"03-14": {"eaten_kcal": 1850.5}, "03-16": {"eaten_kcal": 2100}}


def test_real_servings_add_up_to_cronometers_own_summary():
    folder = reference("more_exports", "cronometer", "a")
    with (folder / "dailysummary.csv").open(encoding="utf-8") as file:
        summary = {row["Date"]: float(row["Energy (kcal)"]) for row in csv.DictReader(file)}
    days = days_from(folder / "servings.csv", "UTC")
    assert {str(day): values["eaten_kcal"] for day, values in days.items()} == pytest.approx(summary, abs=0.5)
