import csv
import io
from datetime import date, time, timedelta

import pytest
from django.core.management import call_command

from accounts.kinds import EVERYTHING, Kind
from devices.models.roster import Shift
from devices.services.days import set_excluded
from insights.models.bedtime import BedtimeEstimate
from insights.selectors.bedtime import estimate_bedtime, stored_estimates
from insights.services.mining import mine_practice
from tests.practice import give_days, share

FIRST = date(2026, 2, 2)
OPEN = FIRST + timedelta(14)  # a Monday


def usual(first=FIRST, count=14, **values):
    return {first + timedelta(n): values or {"bedtime": 1320, "wake_time": 420} for n in range(count)}


def exported():
    out = io.StringIO()
    call_command("export_data", "days", member="mia", stdout=out)
    return {date.fromisoformat(row["date"]): row for row in csv.DictReader(io.StringIO(out.getvalue()))}


@pytest.fixture
def late_night(practice, tmp_path):
    """Two weeks in bed at 22:00, then a night with no bedtime on which the steps go on until 00:55."""
    sleeps, steps = ["date,bedtime,wake_time"], ["time,steps"]
    for day in usual(count=15):
        sleeps.append(f"{day},{'' if day == OPEN else '22:00'},07:00")
        for minute in range(425, 1496 if day == OPEN else 1316, 10):
            steps.append(f"{day + timedelta(minute // 1440)} {minute // 60 % 24:02}:{minute % 60:02},40")
    for name, lines in (("sleeps.csv", sleeps), ("steps.csv", steps)):
        (tmp_path / name).write_text("\n".join(lines))
    call_command("import_data", str(tmp_path), member="mia", stdout=io.StringIO())
    assert not mine_practice().failed
    return practice.member


def test_a_blank_bedtime_is_exported_as_an_estimate_and_stays_blank(late_night):
    days = exported()
    assert "00:55" <= days[OPEN]["bedtime_estimate"] <= "01:05"
    assert days[OPEN]["bedtime"] == days[OPEN]["in_bed_minutes"] == ""
    assert [day for day, row in days.items() if row["bedtime_estimate"]] == [OPEN]


def test_the_page_and_mining_agree(late_night):
    assert stored_estimates(late_night) == {OPEN: estimate_bedtime(late_night, OPEN, 420).bedtime}


def test_a_bedtime_replaces_its_estimate_at_once(late_night):
    give_days(late_night, {OPEN: {"bedtime": 70}})
    assert exported()[OPEN]["bedtime_estimate"] == ""
    mine_practice()
    assert not BedtimeEstimate.objects.exists()


def test_mining_uses_only_what_the_member_shares(late_night):
    share(late_night, kinds=EVERYTHING & ~Kind.ACTIVITY)
    mine_practice()
    assert stored_estimates(late_night)[OPEN] == pytest.approx(1320, abs=5)
    share(late_night, kinds=Kind.ACTIVITY)
    mine_practice()
    assert not BedtimeEstimate.objects.exists()


def test_neither_the_night_itself_nor_later_ones_nor_estimates_teach_it(practice):
    member = practice.member
    give_days(member, usual())
    day = OPEN + timedelta(7)
    before = estimate_bedtime(member, day, 420)
    give_days(member, usual(OPEN, 7, wake_time=600) | {day: {"wake_time": 420, "in_bed_minutes": 200}})
    give_days(member, usual(day + timedelta(1), bedtime=180, wake_time=420))
    mine_practice()
    assert len(stored_estimates(member)) == 8 and stored_estimates(member)[day] == before.bedtime
    give_days(member, {day: {"bedtime": 220}})
    assert estimate_bedtime(member, day, 420) == before


def test_bedtimes_without_wake_times_teach_it_and_excluded_days_do_not(practice):
    give_days(practice.member, usual(count=7, bedtime=60) | usual(FIRST + timedelta(7), 7, bedtime=1260))
    for day in usual(FIRST + timedelta(7), 7):
        set_excluded(member=practice.member, day=day, excluded=True)
    assert estimate_bedtime(practice.member, OPEN, 420).bedtime == pytest.approx(60, abs=10)


def test_the_estimate_follows_the_roster(practice):
    give_days(practice.member, usual())
    Shift.objects.create(
        member=practice.member, date=OPEN, starts=time(22), ends=time(7), bedtime=time(9), wake_time=time(15)
    )
    assert estimate_bedtime(practice.member, OPEN, 15 * 60).bedtime == pytest.approx(9 * 60, abs=5)


def test_later_nights_do_not_reach_an_estimate_through_the_roster(practice):
    member = practice.member
    give_days(member, usual())
    Shift.objects.create(member=member, date=OPEN, starts=time(22), ends=time(6))
    before = estimate_bedtime(member, OPEN, 16 * 60)
    give_days(member, usual(OPEN + timedelta(1), 28, bedtime=1200, wake_time=480))
    assert estimate_bedtime(member, OPEN, 16 * 60) == before


def test_an_exported_estimate_does_not_come_back_as_a_bedtime(late_night, tmp_path):
    before, again = exported(), tmp_path / "again.csv"
    with again.open("w") as out:
        call_command("export_data", "days", member="mia", stdout=out)
    call_command("import_data", str(again), stdout=io.StringIO())
    mine_practice()
    assert exported() == before
