from datetime import UTC, date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coaching.notices.models import NoticeChoices
from coaching.notices.quiet_hours import QuietHours, next_good_hour
from devices.models.roster import Shift
from tests.coaching.notices.conftest import berlin
from tests.practice import give_days


def over_at(practice, text):
    return QuietHours.of(practice.member.user).over_at(berlin(text))


@pytest.mark.parametrize(
    ("now", "good"),
    [
        ("2026-07-01 12:00", "2026-07-01 12:00"),
        ("2026-07-01 21:45", "2026-07-02 08:00"),
        ("2026-07-02 07:30", "2026-07-02 08:00"),
        ("2026-03-28 23:00", "2026-03-29 08:00"),  # the clocks go forward
        ("2026-10-24 23:00", "2026-10-25 08:00"),  # and back
    ],
)
def test_a_good_hour_is_well_clear_of_the_night(practice, now, good):
    assert next_good_hour(practice.member, berlin(now)) == berlin(good)


def test_a_late_sleeper_is_left_alone_until_they_usually_wake(practice):
    give_days(
        practice.member, {date(2026, 6, day): {"bedtime": 120, "wake_time": 600} for day in range(1, 20)}
    )
    assert over_at(practice, "2026-07-02 00:30") == berlin("2026-07-02 00:30")
    assert over_at(practice, "2026-07-02 08:00") == berlin("2026-07-02 10:00")


def test_a_night_shift_moves_even_chosen_hours_to_the_sleep_after_it(practice):
    NoticeChoices.objects.create(user=practice.member.user, quiet_from=time(21), quiet_until=time(6))
    hours = {"starts": time(22), "ends": time(6), "bedtime": time(8), "wake_time": time(15)}
    Shift.objects.create(member=practice.member, date=date(2026, 7, 1), **hours)
    assert over_at(practice, "2026-07-02 03:00") == berlin("2026-07-02 03:00")
    assert over_at(practice, "2026-07-02 11:00") == berlin("2026-07-02 15:00")
    assert over_at(practice, "2026-07-02 21:30") == berlin("2026-07-03 06:00")


@given(
    st.datetimes(datetime(2026, 1, 1), datetime(2027, 1, 1), timezones=st.just(UTC)),
    st.integers(0, 23),
    st.integers(0, 23),
)
def test_chosen_hours_hold_exactly_what_falls_between_them(now, begin, end):
    quiet = QuietHours(NoticeChoices(quiet_from=time(begin), quiet_until=time(end)), None)
    over = quiet.over_at(now)
    if (now.hour - begin) % 24 < (end - begin) % 24:
        assert over.time() == time(end) and timedelta() < over - now < timedelta(1)
    else:
        assert over == now
