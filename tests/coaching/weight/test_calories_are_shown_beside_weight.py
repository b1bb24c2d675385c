from dataclasses import astuple
from datetime import date, timedelta

import pytest
import time_machine
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from accounts.refusal import Refused
from coaching.goals.selectors import measures_for_goals
from coaching.goals.services import set_number
from coaching.weight.eating import eating_weeks
from coaching.weight.services import hide_weight
from tests.practice import give_days, share, signed_in

MONDAY = date(2026, 6, 1)
KCAL = [2000, 2200, 900, 1800, 2400, 300, None, 1900, 1900, 1900, 1500]  # the last is today's


@pytest.fixture
def member(practice):
    with time_machine.travel("2026-06-11 12:00Z"):
        days = {
            MONDAY + timedelta(n): {"weight_kg": 80, "eaten_kcal": kcal}
            for n, kcal in enumerate(KCAL)
            if kcal
        }
        give_days(practice.member, days, "cronometer")
        set_number(member=practice.member, name="weight_kg", target=75, at_least=False)
        yield practice.member


def showing(who, member, *names):
    """The pages that give the first week's average, or one of its days."""
    pages = {name: reverse(name, args=[] if name in ("my_data", "weight") else [member.pk]) for name in names}
    pages["day"] = reverse("day", args=[member.pk, MONDAY + timedelta(1)])
    return [name for name, path in pages.items() if "00 kcal" in signed_in(who).get(path).text]


def test_a_weeks_average_leaves_out_today_and_days_that_look_partly_logged(member):
    assert list(map(astuple, eating_weeks(member, member.user, 90))) == [
        (date(2026, 6, 8), "80 kg", "", 3, 0),
        (MONDAY, "80 kg", "2,100 kcal", 4, 2),
    ]


def test_a_week_of_eating_far_less_than_before_has_its_average(member):
    give_days(member, {MONDAY - timedelta(n): {"eaten_kcal": 1200 if n <= 7 else 2800} for n in range(1, 90)})
    assert astuple(eating_weeks(member, member.user, 90)[2])[2:] == ("1,200 kcal", 7, 0)


def test_only_someone_with_a_weight_goal_gets_the_table(member):
    member.goals.update(reached=True)
    assert eating_weeks(member, member.user, 90) == []


def test_hiding_weight_hides_calories_from_the_member_alone(practice, member):
    pages = ["my_data", "weight", "days"]
    assert showing(member, member, *pages) == [*pages, "day"]
    hide_weight(member=member, hidden=True)
    assert showing(member, member, *pages) == []
    assert showing(practice.coach, member, "member", "member_trends") == ["member", "member_trends", "day"]


@pytest.mark.parametrize("withheld", [Kind.BODY, Kind.HABITS])
def test_a_coach_needs_both_habits_and_body(practice, member, withheld):
    share(member, kinds=EVERYTHING & ~withheld)
    assert showing(practice.coach, member, "member", "member_trends", "days") == []


def test_calories_cannot_be_a_goal(practice, member):
    assert "eaten_kcal" not in [
        each.name for some in measures_for_goals(member, practice.coach) for each in some
    ]
    with pytest.raises(Refused, match="no target for calories"):
        set_number(member=member, name="eaten_kcal", target=1200, at_least=False)
