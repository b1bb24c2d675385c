from datetime import datetime, timedelta

import pytest
from django.urls import reverse

from accounts.kinds import EVERYTHING
from coaching.caseload.selectors.trends import trends
from coaching.caseload.services.summaries import refresh_summaries
from devices.selectors import recent_table
from devices.services.days import finish_days
from insights.services.study import study_member
from tests.practice import LAST_DAY, give_days, patterned_days, signed_in

TODAY = LAST_DAY + timedelta(1)


def what_is_told(practice):
    member = practice.member
    study_member(member.pk, None)
    refresh_summaries()
    member.refresh_from_db()
    return (
        list(member.findings.order_by("key").values()),
        trends(member, EVERYTHING, 60),
        member.summary.data["trends"],
    )


def test_todays_steps_change_no_finding_or_average_until_midnight(practice, time_machine):
    member = practice.member
    time_machine.move_to(datetime(TODAY.year, TODAY.month, TODAY.day, 23, 50, tzinfo=member.zone), tick=False)
    give_days(member, patterned_days())
    before = what_is_told(practice)
    give_days(member, {TODAY: {"steps": 300}})
    finish_days()
    assert before[0] and what_is_told(practice) == before
    assert "300" in signed_in(member).get(reverse("day", args=[member.pk, TODAY])).text

    revision = member.revision
    time_machine.shift(timedelta(minutes=20))
    finish_days()
    finish_days()
    assert what_is_told(practice)[2]["steps"][-1] == 300
    assert member.revision == revision + 1  # owed mining once, though nothing more arrived


def steps_used(member):
    return [count for count in recent_table(member, kinds=EVERYTHING).columns["steps"] if count >= 0]


def test_an_old_exports_last_half_day_is_shown_but_in_no_average_until_more_arrives(practice):
    member, first = practice.member, LAST_DAY - timedelta(30)
    last = first + timedelta(2)
    give_days(member, {first + timedelta(n): {"steps": s} for n, s in enumerate((9000, 8000, 300))}, "zepp")
    give_days(member, {last: {"mood": 4}, LAST_DAY: {"mood": 3}})
    refresh_summaries()
    member.refresh_from_db()
    assert steps_used(member) == [9000, 8000] and member.summary.data["trends"]["steps"][-1] == 8000
    assert recent_table(member, kinds=EVERYTHING).columns["mood"][2] == 4
    page = signed_in(member).get(reverse("day", args=[member.pk, last])).text
    assert "300" in page and "only a part" in page and "cannot be true" not in page

    give_days(member, {last + timedelta(1): {"steps": 7000}}, "zepp")
    assert steps_used(member) == [9000, 8000, 300, 7000]


@pytest.mark.parametrize(
    ("source", "last"),
    [
        ("zepp", {"steps": 7500}),
        ("zepp", {"steps": 300, "sleep_minutes": 400}),
        ("spreadsheet", {"steps": 300}),
    ],
)
def test_a_last_day_that_is_usual_or_has_its_night_or_was_typed_is_whole(practice, source, last):
    give_days(practice.member, {LAST_DAY - timedelta(1): {"steps": 8000}, LAST_DAY: last}, source)
    assert steps_used(practice.member) == [8000, last["steps"]]
