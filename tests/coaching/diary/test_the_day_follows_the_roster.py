from datetime import time, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from coaching.diary.models import CheckInSettings
from coaching.diary.services.reminders import remind_to_check_in
from coaching.notices.models import Notice
from devices.selectors.schedule import Schedule, next_sleep, waking_date
from devices.selectors.so_far import today_so_far
from devices.services.roster import add_shifts, remove_shift
from tests.coaching.diary.conftest import DAY, at, check_in, log, values
from tests.practice import give_days, signed_in


def work(member, starts, ends, *days):
    add_shifts(member=member, dates=[DAY + timedelta(n) for n in days], starts=time(starts), ends=time(ends))


def test_with_no_roster_sleep_is_at_the_usual_times(mia):
    assert next_sleep(mia, at("12:00")) == (at("23:00"), at("07:00", 1))
    give_days(
        mia, {DAY - timedelta(n): {"bedtime": bed, "wake_time": 480} for n, bed in enumerate((1410, 15, 40))}
    )
    assert next_sleep(mia, at("12:00")) == (at("00:15", 1), at("08:00", 1))
    assert [waking_date(mia, at(clock, 1)) for clock in ("01:00", "06:00")] == [DAY, DAY + timedelta(1)]


@pytest.mark.parametrize(
    ("starts", "ends", "on", "sleep"),
    [
        (22, 6, 0, (at("07:30", 1), at("15:30", 1))),
        (0, 8, 1, (at("09:30", 1), at("17:30", 1))),
        (6, 14, 1, (at("20:30"), at("04:30", 1))),
        (9, 17, 0, None),
    ],
)
def test_sleep_keeps_an_hour_and_a_half_from_work(mia, starts, ends, on, sleep):
    work(mia, starts, ends, on)
    assert Schedule(mia).rostered(DAY) == sleep


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(starts=st.integers(0, 23), hours=st.integers(4, 12), minutes=st.integers(0, 3 * 1440))
def test_the_next_sleep_is_never_over_and_never_at_work(mia, starts, hours, minutes):
    mia.shifts.all().delete()
    work(mia, starts, (starts + hours) % 24, 0, 1, 2)
    now = at("00:00") + timedelta(minutes=minutes)
    bed, wake = Schedule(mia).next_sleep(now)
    assert now < wake and bed < wake
    for day in range(3):
        start = at(f"{starts:02}:00", day)
        assert wake <= start or bed >= start + timedelta(hours=hours)


def test_night_shifts_are_tagged_on_recorded_days_only(mia):
    give_days(mia, {DAY - timedelta(n): {"steps": 9000} for n in range(5)})
    work(mia, 22, 6, -3, -1, 4)
    assert [day.values.get("tag:night_shift") for day in mia.days.order_by("date")] == [None, 1, 0, 1, 0]
    for shift in mia.shifts.all():
        remove_shift(shift)
    assert all(day.values == {"steps": 9000} for day in mia.days.all())


def test_the_plan_knows_of_a_night_shift_before_the_day_has_data(mia):
    work(mia, 22, 6, 0)
    assert today_so_far(mia, at("12:00")).values == {"tag:night_shift": 1}


def test_a_mistaken_roster_goes_in_one_tap_and_leaves_the_past(mia):
    work(mia, 22, 6, *range(20))
    signed_in(mia).post("/me/roster/", {"clear": ""})
    assert [shift.date for shift in mia.shifts.all()] == [DAY]


def test_a_shift_from_midnight_leaves_the_day_befores(mia):
    work(mia, 6, 14, 0)
    work(mia, 0, 8, 1)
    schedule = Schedule(mia)
    assert [shift.start.hour for shift in schedule.all_shifts] == [6, 0]
    assert schedule.sleep(DAY - timedelta(1))[1] == at("04:30")
    assert schedule.sleep(DAY)[0] == at("09:30", 1) and schedule.at_night == {DAY: True}


def test_a_shift_that_overlaps_another_replaces_it_only_when_asked(mia):
    work(mia, 22, 6, 0)
    work(mia, 22, 6, 0)
    early = {"first": DAY + timedelta(1), "last": DAY + timedelta(2), "starts": "05:00", "ends": "13:00"}
    early["weekdays"] = list(range(7))
    assert "overlaps your shift of Tuesday 9 June" in signed_in(mia).post("/me/roster/", early).text
    assert [shift.starts.hour for shift in mia.shifts.all()] == [22]
    signed_in(mia).post("/me/roster/", early | {"replace": "on"})
    assert [shift.starts.hour for shift in mia.shifts.all()] == [5, 5]


def test_a_coffee_at_work_belongs_to_the_sleep_after_the_shift(mia, clock):
    work(mia, 22, 6, 0)
    log(mia, "caffeine_mg", at("05:00", 1), 95)
    clock.move_to(at("20:30", 1).timestamp())
    check_in(mia, bedtime="13:00", wake_time="20:00", complete="on")
    assert values(mia).items() >= {"late_caffeine_mg": 95, "bedtime": 780, "tag:night_shift": 1}.items()
    assert mia.days.count() == 1


def test_a_reminder_is_optional_comes_once_and_waits_for_a_night_worker(mia, practice, clock):
    noa, reminded = practice.other_member, Notice.objects.values_list("user", flat=True).order_by("pk")
    remind_to_check_in()
    assert not reminded.all()
    for member in (mia, noa):
        CheckInSettings.objects.create(member=member, remind=True)
    work(noa, 22, 6, 0)
    remind_to_check_in()
    remind_to_check_in()
    assert list(reminded.all()) == [mia.user_id]
    clock.move_to(at("16:05", 1).timestamp())
    remind_to_check_in()
    assert list(reminded.all()) == [mia.user_id, noa.user_id]
