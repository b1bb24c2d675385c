from tests.devices.uploads import days_in


def test_a_long_diary_is_read_in_parts_and_a_day_that_lies_across_two_is_whole(tmp_path, monkeypatch):
    monkeypatch.setattr("devices.reading.table.ROWS_IN_A_PART", 2)
    rows = [f"2026-03-{day},{hour}:00,Coffee,1 cup,5,90" for day in (14, 15) for hour in (10, 10, 15)]
    text = "\n".join(["Day,Time,Food Name,Amount,Energy (kcal),Caffeine (mg)", *rows, ""])
    days = days_in(tmp_path, {"servings.csv": text, "servings (1).csv": text})
    assert days == {"03-14": {"caffeine_mg": 270}, "03-15": {"caffeine_mg": 270}}
