import csv
import io

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Member
from tests.reference import reference

pytestmark = pytest.mark.django_db


def run(*words):
    out = io.StringIO()
    call_command(*map(str, words), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def exported(table, *words):
    return list(csv.DictReader(io.StringIO(run("export_data", table, *words))))


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "days.csv").write_text(text)
        return tmp_path / "days.csv"

    return save


def test_days_are_exported_as_they_came_and_read_back_unchanged(saved):
    given = "member,date,bedtime,weight_kg,tag:sauna\nZoë,2026-03-02,00:30,70.25,1\nbo,2026-03-02,,,0\n"
    run("import_data", "--create", saved(given))
    first = run("export_data", "days")
    (zoe,) = exported("days", "--member", "Zoë")
    assert {name: cell for name, cell in zoe.items() if cell} == next(csv.DictReader(io.StringIO(given)))
    Member.objects.all().delete()
    run("import_data", "--create", saved(first))
    assert run("export_data", "days") == first


def test_each_member_of_a_file_is_read_in_their_own_zone(saved):
    Member.objects.create(handle="east", name="E", timezone="Asia/Tokyo")
    run(
        "import_data",
        "--create",
        saved("member,time,steps\neast,2026-03-02T20:00Z,5\nnew,2026-03-02T20:00Z,5\n"),
    )
    assert {row["member"]: row["date"] for row in exported("days")} == {
        "east": "2026-03-03",
        "new": "2026-03-02",
    }


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("", ["--member", "a", "--create"], "empty"),
        ("Dear diary", ["--member", "a", "--create"], "not an export that Cairn knows"),
        ("date,steps\n2026-03-02,5\n", ["--member", "a"], "--create"),
        ("date,steps\n2026-03-02,5\n", ["--create"], "--member"),
        (
            "date,steps\n2026-03-02,5\n",
            ["--member", "a", "--create", "--timezone", "Mars"],
            "not a time zone",
        ),
        ("date,steps\n2026-03-02,5\n", ["--member", "=1+1", "--create"], "handle"),
        ("date,steps\n03/04/2026,5\n", ["--member", "a", "--create"], "--date-order dmy"),
        ("date,x\n2026-03-02,5\n", ["--member", "a", "--create", "--column", "x=paces"], "not a metric"),
        ("member,date,steps\na,2026-03-02,5\n", [], "--create"),
        ("member,date,steps\nb,2026-03-02,5\nc,2026-03-02,5\n", ["--member", "a", "--create"], "2 people"),
    ],
)
def test_a_failed_import_names_its_cause_and_creates_nobody(saved, text, words, cause):
    with pytest.raises(CommandError, match=cause):
        run("import_data", *words, saved(text))
    assert not Member.objects.exists()


def test_findings_are_exported_with_their_columns_whatever_their_review(mined):
    mined.approve(mined.finding("rule"))
    assert run("export_data", "rules").startswith(
        "member,key,habit,outcome,direction,contrast,effect,low,high,probability,nights,text,action\nmia,"
    )
    assert run("export_data", "insights").startswith(
        "member,key,family,kind,measurement,context_a,context_b,difference,confidence,text,action\nmia,"
    )
    assert exported("rules", "--member", "noa") == []


def test_the_real_whoop_members_alcohol_goes_with_a_higher_resting_heart_rate():
    run(
        "import_data",
        "--member",
        "w",
        "--create",
        "--timezone",
        "America/New_York",
        reference("exports/whoop/a"),
    )
    run("mine")
    assert ("tag:alcohol", "resting_hr", "1") in {
        (r["habit"], r["outcome"], r["direction"]) for r in exported("rules")
    }


def test_the_demo_leaves_a_real_practice_alone(practice, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    with pytest.raises(CommandError, match="empty"):
        run("demo")
    assert Member.objects.count() == 2
