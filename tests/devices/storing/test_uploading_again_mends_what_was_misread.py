"""What the first release stored wrongly gives way to the same export, and to nothing else."""

from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from django.core.management import call_command

from devices.events import Daily, Reading, Sleep
from devices.records import to_record
from devices.services.imports import begin_import, store, undo
from tests.devices.connections.phones import values
from tests.practice import join, signed_in

FIRST = date(2026, 3, 2)
MINUTES = {0: 400, 1: 410, 2: 420, 5: 430}


@pytest.fixture
def mia(db):
    return join("Mia", None)


def upload(member, events, source="spreadsheet", name="export", released=False):
    batch = begin_import(member=member, name=name)
    store(batch, [to_record(source, event) for event in events])
    member.imports.filter(pk=batch.pk).update(may_be_misread=released)
    return batch


def nights(by_day, late=0):
    return [Daily(FIRST + timedelta(n + late), {"sleep_minutes": m}) for n, m in by_day.items()]


def asleep(member):
    return {(date.fromisoformat(day) - FIRST).days: m for day, m in values(member, "sleep_minutes").items()}


def test_nights_filed_a_day_late_are_replaced_until_the_new_import_is_undone(mia):
    upload(mia, nights(MINUTES, late=1), released=True)
    again = upload(mia, nights(MINUTES), name="export (1)")
    assert asleep(mia) == MINUTES
    undo(again)
    assert asleep(mia) == {1: 400, 2: 410, 3: 420, 6: 430}


@pytest.mark.parametrize("other", [{-1: 400}, {0: 400, 1: 410}, {-1: 1, 0: 2, 1: 3, 4: 4}])
def test_another_file_of_the_same_name_takes_no_night_away(mia, other):
    upload(mia, nights(MINUTES), released=True)
    upload(mia, nights(other))
    assert asleep(mia) == MINUTES | other


def test_a_sleep_and_floors_that_were_hours_out_are_replaced_and_not_added_to(mia):
    def export(hours_late):
        bed = datetime.fromisoformat("2025-08-07T23:16+07:00") + timedelta(hours=hours_late)
        climb = Reading("floors", bed - timedelta(hours=3), 4, seconds=60)
        return [Sleep(bed, bed + timedelta(minutes=421), {"sleep_minutes": 390}), climb]

    upload(mia, export(7), "fitbit", released=True)
    upload(mia, export(0), "fitbit")
    assert values(mia, "bedtime") == {"2025-08-07": 23 * 60 + 16}
    assert values(mia, "floors") == {"2025-08-07": 4} and not values(mia, "nap_minutes")


def test_undo_says_how_many_nights_went_and_how_many_another_import_keeps(mia):
    first, same = upload(mia, nights(MINUTES)), upload(mia, nights(MINUTES))
    later = upload(mia, nights({5: 430, 6: 440}))

    def said(batch):
        return signed_in(mia).post(f"/imports/{batch.pk}/undo/", follow=True).text

    assert "No night was removed. 4 nights stay" in said(first) and len(asleep(mia)) == 5
    assert "1 night was removed. 1 night stays" in said(later) and asleep(mia) == MINUTES
    assert "4 nights were removed.<" in said(same) and not asleep(mia)


@pytest.mark.parametrize(
    ("path", "name", "stored", "expected"),
    [
        ("cronometer-caffeine-last-row/servings.csv", "caffeine_mg", {"2024-09-17": 0}, {"2024-09-17": 158}),
        (
            "garmin-daily-sleep-day-late/Sleep.csv",
            "resting_hr",
            {"2025-05-14": 58, "2025-05-15": 54},
            {"2025-05-13": 58, "2025-05-14": 54},
        ),
        (
            "health-auto-export-csv/HealthAutoExport-2025-04-14-2025-04-16.csv",
            "resting_hr",
            {"2025-04-14": 57, "2025-04-15": 63},
            {"2025-04-13": 57, "2025-04-14": 63},
        ),
    ],
)
def test_a_vendors_table_replaces_what_it_gave_as_a_spreadsheet(mia, path, name, stored, expected):
    file = Path(__file__).parents[1] / "faults" / path
    days = [Daily(date.fromisoformat(day), {name: value}) for day, value in stored.items()]
    upload(mia, days, name=file.name, released=True)
    call_command("import_data", "--member", "mia", file)
    assert values(mia, name) == expected
