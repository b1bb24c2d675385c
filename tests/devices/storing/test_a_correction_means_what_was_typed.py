from datetime import date

import pytest
from django.urls import reverse

from accounts.kinds import Kind
from tests.practice import give_days, share, signed_in

DAY = date(2026, 3, 2)
NIGHT = {"bedtime": 1350, "wake_time": 439, "sleep_minutes": 480.4, "in_bed_minutes": 529, "steps": 4321}


@pytest.fixture
def member(practice):
    give_days(practice.member, {DAY: NIGHT}, source="oura")
    return practice.member


def correct(member, **typed):
    return signed_in(member).post(reverse("day", args=[member.pk, DAY]), typed, follow=True).text


@pytest.mark.parametrize("typed", ["7.5", "7,5", "7 h 30 min", "7:30", "450", "450 min"])
def test_time_asleep_is_taken_in_any_usual_way(member, typed):
    correct(member, sleep_minutes=typed)
    assert member.days.get().values["sleep_minutes"] == 450


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"deep_minutes": "1.5"}, "with its unit"),
        ({"sleep_minutes": "30 h"}, "The most that it can be is 24 h"),
        ({"bedtime": "08:00"}, "a night of 23 h 19 min"),
        ({"sleep_minutes": "9 h", "in_bed_minutes": "7 h"}, "cannot all be true"),
        ({"steps": "", "shown-steps": "4321", "mood": "3"}, "cannot be removed"),
    ],
)
def test_what_is_unclear_or_cannot_be_true_is_refused_with_the_reason(member, typed, why):
    assert why in correct(member, **typed)
    assert member.days.get().values == NIGHT


def test_a_stale_page_saves_only_what_was_changed_on_it(member):
    correct(member, **{"steps": "300", "shown-steps": "300", "mood": "4"})
    assert member.days.get().values == NIGHT | {"mood": 4}


def test_why_a_value_is_unknown_is_told_only_to_those_who_may_see_it(practice, member):
    assert "The recorded 8 h does not fit" in correct(member, bedtime="01:30", wake_time="05:30")
    share(member, kinds=Kind.ACTIVITY)
    assert "does not fit" not in signed_in(practice.coach).get(reverse("day", args=[member.pk, DAY])).text
