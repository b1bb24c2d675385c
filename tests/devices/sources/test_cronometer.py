import pytest

from tests.devices.uploads import days_in


def test_a_long_diary_is_read_in_parts_and_a_day_that_lies_across_two_is_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("devices.reading.table.ROWS_IN_A_PART", 2)
    rows = [f"2026-03-{day},{hour}:00,Coffee,1 cup,5,90" for day in (14, 15) for hour in (10, 10, 15)]
    text = "\n".join(["Day,Time,Food Name,Amount,Energy (kcal),Caffeine (mg)", *rows, ""])
    days = days_in(tmp_path, {"servings.csv": text, "servings (1).csv": text})
    assert days == {"03-14": {"caffeine_mg": 270}, "03-15": {"caffeine_mg": 270}}


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_a_download_made_at_noon_does_not_shorten_its_day(tmp_path, names):
    noon = "Day,Time,Food Name,Amount,Energy (kcal),Caffeine (mg)\n2026-03-14,10:00,Coffee,1 cup,0,90\n"
    later = noon + "2026-03-14,15:00,Coffee,1 cup,0,90\n"
    days = days_in(tmp_path, {f"{names[0]}.csv": noon, f"{names[1]}.csv": later})
    assert days == {"03-14": {"caffeine_mg": 180}}


def test_a_cell_may_repeat_the_unit_of_its_header(tmp_path):
    text = "Day,Food Name,Amount,Energy (kcal),Alcohol (g)\n2026-03-14,Wine,2 glasses,250 kcal,28 g\n"
    assert days_in(tmp_path, {"s.csv": text}) == {"03-14": {"alcohol_drinks": 2}}
