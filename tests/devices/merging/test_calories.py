import pytest

from devices.events import Daily
from devices.metrics import EATEN
from tests.devices.days import days_from
from tests.devices.merging.events import column, march


def food(app, at, amount, unit="kcal", by_hand=False):
    times = f'startDate="2026-03-{at}:00 +0100" endDate="2026-03-{at}:00 +0100"'
    return (
        f'<Record type="HKQuantityTypeIdentifierDietaryEnergyConsumed" sourceName="{app}" unit="{unit}" '
        f'{times} value="{amount}"><MetadataEntry key="HKWasUserEntered" value="{int(by_hand)}"/></Record>'
    )


def test_apples_foods_add_up_within_an_app_and_never_across_two(tmp_path):
    lunch = food("Diary", "04 12:30", 700)
    records = [lunch, f"<Correlation>{lunch}</Correlation>", food("Diary", "04 16:00", 20, by_hand=True)]
    records += [food("Diary", "04 19:00", 4184, "kJ"), food("Coffee log", "04 09:00", 120)]
    records += [food("Totals", "05 00:00", 2100), food("Diary", "06 09:00", 0), food("Diary", "04 10:00", -5)]
    (path := tmp_path / "export.xml").write_text(f"<HealthData>{''.join(records)}</HealthData>")
    assert days_from(path) == {march(4): {EATEN: 1720}, march(5): {EATEN: 2100}}


def test_the_fuller_diary_counts_unless_a_person_typed_the_figure():
    def logged(*amounts):
        return [Daily(march(day), {EATEN: kcal}) for day, kcal in enumerate(amounts, 1)]

    diaries = {"apple_health": logged(150, 1950), "cronometer": logged(2000, 2000)}
    assert column(EATEN, **diaries) == {1: 2000, 2: 1950}
    assert column(EATEN, spreadsheet=logged(1400), **diaries) == {1: 1400, 2: 1950}


@pytest.mark.parametrize(
    ("header", "kcal"),
    [("eaten_kcal", 8368), ("Calories eaten (kJ)", 2000), ("Calories (kcal)", None), ("Energy (kcal)", None)],
)
def test_a_spreadsheets_calories_are_eaten_only_if_it_says_so(tmp_path, header, kcal):
    (path := tmp_path / "log.csv").write_text(f"date,steps,{header}\n2026-03-04,900,8368\n")
    assert days_from(path)[march(4)].get(EATEN) == kcal
