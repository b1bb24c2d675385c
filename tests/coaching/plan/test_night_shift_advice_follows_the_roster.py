from datetime import time, timedelta

import pytest

from coaching.advice.services.sending import write_own
from coaching.plan.selectors.tonight import tonight
from devices.services.roster import add_shifts
from insights.catalogue.guidelines import GUIDELINES, NIGHT_WORK
from tests.coaching.diary.conftest import DAY, at, clock  # noqa: F401
from tests.practice import signed_in


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        (at("12:00", 1), []),  # no shift yet
        (at("12:00", 2), ["be up by 19:30", "none after 02:00", "bright from 21:00 until 02:00"]),
        (at("19:15", 2), ["none after 02:00", "bright from 21:00 until 02:00"]),
        (at("03:00", 3), ["do not drive home", "bedroom dark for 08:30"]),
        (at("16:40", 3), ["be up by 19:30", "none after 02:00", "bright from 21:00 until 02:00"]),
        (at("16:40", 4), ["Back to days: get into daylight"]),
        (at("21:00", 4), ["go to bed from 23:00"]),
        (at("12:00", 5), []),  # a day shift
    ],
)
def test_two_nights_from_nine_to_seven(practice, clock, moment, expected):  # noqa: F811
    mia = practice.member
    add_shifts(member=mia, dates=[DAY + timedelta(2), DAY + timedelta(3)], starts=time(21), ends=time(7))
    add_shifts(member=mia, dates=[DAY + timedelta(5)], starts=time(10), ends=time(18))
    for each in map(GUIDELINES.get, NIGHT_WORK):
        words = {"title": each.title, "text": each.text, "action": each.action}
        write_own(member=mia, coach=practice.coach, guideline=each, **words)
    clock.move_to(moment.timestamp())
    steps = [step.text for step in tonight(mia, moment).steps]
    assert len(steps) == len(expected)
    assert all(any(words in step for step in steps) for words in expected), steps


def test_the_coach_is_shown_a_timed_step_before_sending(practice):
    page = signed_in(practice.coach).get(f"/members/{practice.member.pk}/advise/?from=shift_nap").text
    assert "shift from 22:00 to 06:00" in page and "be up by 20:30" in page
