from datetime import date, timedelta
from uuid import uuid4

import pytest
import time_machine
from django.urls import reverse

from accounts.kinds import EVERYTHING, USUAL
from coaching.diary.selectors import settings_of
from devices.selectors.cycle import cycle_record, phases_within
from tests.practice import give_days, share, signed_in

TODAY = date(2026, 6, 28)


@pytest.fixture
def send(practice):
    with time_machine.travel("2026-06-28 07:00 +0000"):
        client = signed_in(practice.member)
        yield lambda page="cycle", **fields: client.post(reverse(page), fields, follow=True).text


def bled(member):
    return [(TODAY - day).days for day in sorted(cycle_record(member).period_days)]


def test_the_button_is_for_those_who_chose_it_and_adds_no_question_to_the_check_in(practice, send):
    assert 'value="period"' in send("log", uid=uuid4(), what="period")
    assert bled(practice.member) == [0] and "period" not in settings_of(practice.member).habits
    share(practice.member, kinds=USUAL)
    assert 'value="period"' not in send("log", uid=uuid4(), what="meal")


def test_a_period_is_added_once_removed_whatever_its_source_and_added_again(practice, send):
    mia = practice.member
    give_days(mia, {TODAY - timedelta(30): {"period": 1}}, "fitbit")
    for first in ("2026-06-26", "2026-06-27"):
        send(first=first, last="2026-06-28")
    assert bled(mia) == [30, 2, 1, 0] and mia.entries.count() == 3
    assert "has not come yet" in send(first="2026-06-29")
    assert "at most 14 days" in send(first="2026-06-20", last="2026-06-19")
    for first in ("2026-05-29", "2026-06-26"):
        send(remove=first)
    assert not bled(mia)
    send(first="2026-05-29")
    assert bled(mia) == [30]


def test_contraception_takes_the_phase_away_from_the_date_given(practice, send):
    def known():
        phases = phases_within(mia, EVERYTHING, TODAY - timedelta(84), 84)
        return int((phases.luteal >= 0).sum()) if phases else 0

    mia = practice.member
    give_days(mia, {TODAY - timedelta(back): {"period": 1} for back in (84, 56, 28, 0)})
    assert known() == 84
    assert "gives your days no phase" in send(hormonal="yes") and known() == 0
    send(hormonal="yes", since=TODAY - timedelta(40))
    assert known() == 28


def test_a_tag_about_the_cycle_needs_its_consent_and_leaves_no_trace_in_the_api(practice, send):
    def read(what):
        return len(signed_in(practice.coach).get(f"/api/v1/members/{mia.pk}/{what}/").json()["results"])

    mia, tags = practice.member, ("tag:menstruating", "tag:bad_pms", "tag:règles", "tag:periodontist")
    give_days(mia, {TODAY - timedelta(back): {tag: 1} for back, tag in enumerate(tags)})
    assert read("days") == read("events") == 4
    share(mia, kinds=USUAL)
    assert read("days") == read("events") == 1


def test_an_earlier_period_leaves_no_nights_to_catch_up_on(practice, send):
    send(first="2026-06-01")
    assert bled(practice.member) == [27]
    assert signed_in(practice.member).get(reverse("today")).context["missed"] == []
