import pytest
from django.core.management import call_command

from devices.models import Day, Import
from tests.devices.uploads import saved

pytestmark = pytest.mark.django_db


def steps():
    return {day.member.handle: day.values["steps"] for day in Day.objects.all()}


def test_a_name_that_cannot_be_a_handle_costs_only_its_own_rows(tmp_path, capsys):
    rows = "member,date,steps\nann,2026-03-04,5\n=bad(),2026-03-04,6\n"
    call_command("import_data", "--create", saved(tmp_path, "days.csv", rows))
    assert steps() == {"ann": 5} and "=bad()" in capsys.readouterr().err


def test_a_member_is_not_shown_the_skipped_rows_of_another(tmp_path):
    rows = "member,date,steps\nann,2026-03-04,5\nbo,2026-03-04,-777\n"
    call_command("import_data", "--create", saved(tmp_path, "days.csv", rows))
    assert "777" not in str(Import.objects.get().outcome)


def test_a_column_of_names_can_be_mapped_and_a_nul_in_a_cell_does_no_harm(tmp_path):
    rows = "Client,date,steps,Remarks on the day, if there are any to make\n"
    rows += "ann,2026-03-04,5,,a\0b\nbo,2026-03-04,6,,\n"
    options = "--create", "--member", "ann", "--column", "Client=member"
    call_command("import_data", *options, saved(tmp_path, "days.csv", rows))
    assert steps() == {"ann": 5}
    assert Import.objects.get().outcome["columns"][0]["samples"] == ["a\ufffdb"]


def test_a_value_that_cannot_be_true_is_left_out_aloud(practice, tmp_path, capsys):
    table = tmp_path / "nights.csv"
    table.write_text("date,bedtime,wake_time,sleep_minutes\n2026-03-04,01:30,05:30,480\n")
    call_command("import_data", "--member", practice.member.handle, table)
    assert "on 1 day, a value that cannot be true was left out" in capsys.readouterr().err
    assert practice.member.days.get().values == {"bedtime": 90, "wake_time": 330}
