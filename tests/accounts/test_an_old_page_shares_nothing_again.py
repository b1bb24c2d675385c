"""Consent is asked outright, and a page that is out of date can withdraw but never grant."""

import time

import pytest
from django.db import connections
from django.test import Client
from playwright.sync_api import expect

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member
from accounts.selectors import coached_by
from accounts.services.invitations import invite
from accounts.sharing import Sharing
from tests.practice import PASSWORD, share, signed_in
from tests.real_parts import sign_in

LATENCY = 0.3  # seconds


def opened(member):
    """What Save would send from a Settings page that is opened now."""
    context = signed_in(member).get("/settings/").context
    values = {field.name: field.value() for name in ("preferences", "consent") for field in context[name]}
    return {name: value for name, value in values.items() if value}


def saved(member, page):
    text = signed_in(member).post("/settings/", page, follow=True).text
    return Sharing.of(Member.objects.get(pk=member.pk)), text


@pytest.fixture
def slow_settings(monkeypatch, live_server, practice, new_page):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop in this thread

    def open_at(width):
        page = sign_in(new_page(width, service_workers="block"), live_server.url, "mia@example.org")
        page.route("**/settings/", lambda route: (time.sleep(LATENCY), route.continue_()))
        page.goto(f"{live_server.url}/settings/")
        return page

    yield open_at
    connections.close_all()


def test_saving_the_clock_on_a_laptop_does_not_undo_a_withdrawal_on_the_phone(practice, slow_settings):
    laptop, phone = slow_settings(1280), slow_settings(390)
    phone.get_by_label("No, share nothing").check()
    phone.get_by_label("Sleep: times").uncheck()
    phone.get_by_label("No, keep them out").check()
    phone.get_by_label("Show pounds").check()
    phone.get_by_role("button", name="Save", exact=True).click()
    expect(phone.get_by_text("Your settings are saved.")).to_be_visible()

    laptop.get_by_label("Show a 12-hour clock").check()
    laptop.get_by_role("button", name="Save", exact=True).click()
    expect(laptop.get_by_text("nothing more has been shared")).to_be_visible()
    expect(laptop.get_by_label("No, share nothing")).to_be_checked()
    mia = Member.objects.get(pk=practice.member.pk)
    assert Sharing.of(mia) == Sharing(None, EVERYTHING & ~Kind.SLEEP, pooling=False, coach_may_upload=False)
    assert mia.twelve_hour and mia.imperial and not coached_by(practice.coach)


def test_an_old_page_still_withdraws_and_takes_nothing_else_away(practice):
    mia = practice.member
    share(mia, kinds=Kind.SLEEP | Kind.BODY, pooling=False)
    page = opened(mia)
    share(mia, kinds=Kind.SLEEP | Kind.BODY | Kind.ROOM, pooling=True)
    now, _ = saved(mia, page | {"kinds": [Kind.SLEEP.value, Kind.HABITS.value]})
    assert now == Sharing(practice.coach.pk, Kind.SLEEP | Kind.ROOM, pooling=True, coach_may_upload=True)


def test_a_fresh_page_grants_and_sending_it_twice_is_no_fault(practice):
    mia = practice.member
    share(mia, kinds=Kind.BODY, pooling=False)
    page = opened(mia) | {"kinds": [Kind.SLEEP.value], "pooling": "yes"}
    for _ in range(2):
        now, text = saved(mia, page)
        assert (now.kinds, now.pooling) == (Kind.SLEEP, True) and "Your settings are saved." in text


def test_a_page_that_does_not_say_what_it_showed_grants_nothing(practice):
    page = opened(practice.member) | {"shown": ""}
    share(practice.member, kinds=Kind(0))
    assert not saved(practice.member, page)[0].kinds


def test_joining_needs_a_yes_or_a_no_to_the_coach_and_to_pooling(practice):
    ada = {"role": "member", "name": "Ada", "email": "ada@example.org", "coach": practice.coach}
    path = invite(by=practice.lead, **ada).path
    form = Client().get(path).context["forms"][-1]
    assert "checked" not in f"{form['share_with']}{form['pooling']}"
    answers = {"name": "Ada", "password": PASSWORD, "timezone": "Europe/London", "kinds": [1]}
    assert Client().post(path, answers).text.count("Choose yes or no.") == 2
    Client().post(path, answers | {"share_with": practice.coach.pk, "pooling": "no"})
    assert Sharing.of(Member.objects.get(name="Ada")) == Sharing(practice.coach.pk, Kind.SLEEP, False, False)
