import threading
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.contrib.sessions.models import Session
from django.core.servers.basehttp import WSGIRequestHandler
from django.db import connections
from playwright.sync_api import expect

from coaching.diary.services.log import add_entry
from tests.coaching.diary.conftest import DAY, at, check_in, log, values
from tests.practice import signed_in
from tests.real_parts import PATIENCE, eventually, sign_in


@pytest.fixture
def phone(monkeypatch, live_server, practice, new_page):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop in this thread
    yield lambda: sign_in(
        new_page(390, has_touch=True, timezone_id="Europe/Berlin"), live_server.url, "mia@example.org"
    )
    connections.close_all()


def hang_up(handler):
    handler.close_connection = True
    return False


def installed(page):
    page.wait_for_function("() => navigator.serviceWorker.controller && localStorage['offline forms']")
    return page


def queued(page):
    return page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('outbox')).length")


def save(page):
    page.get_by_role("button", name="Save check-in").tap()


def test_a_usual_night_takes_four_taps_with_no_wearable(mia, phone):
    usual = {"sleep_latency_minutes": 15, "awakenings": 1, "awake_minutes": 10}
    check_in(mia, DAY - timedelta(1), bedtime="23:00", wake_time="07:30", **usual)
    page = phone()
    page.get_by_role("radio", name="Good").tap()
    page.get_by_role("group", name="Energy").get_by_role("radio", name="2").tap()
    page.get_by_role("checkbox", name="None").tap()
    save(page)

    expect(page.get_by_text("Checked in")).to_be_visible()
    night = values(mia)
    assert (
        night.items() >= {"night_rating": 4, "wake_time": 460, "caffeine_mg": 0, "alcohol_drinks": 0}.items()
    )
    assert night["sleep_minutes"] == night["in_bed_minutes"] - 25
    assert values(mia, DAY + timedelta(1)) == {"energy": 2}
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_entries_made_offline_survive_a_reload_and_arrive_once_with_their_time(practice, phone, monkeypatch):
    page, mia = installed(phone()), practice.member
    tapped = datetime.now(UTC).replace(microsecond=0) - timedelta(seconds=40)
    page.clock.set_fixed_time(tapped)
    with monkeypatch.context() as outage:
        # The browser's own offline mode does not reliably reach a service worker.
        outage.setattr(WSGIRequestHandler, "parse_request", hang_up)
        page.get_by_role("button", name="Coffee").tap()
        expect(page.get_by_text("Kept on this device")).to_contain_text("Coffee")
        page.reload()
        expect(page.get_by_role("heading", name="out of reach")).to_be_visible()
        page.get_by_role("button", name="Meal").tap()
        expect(page.get_by_text("Kept on this device")).to_contain_text("Meal")
        assert not mia.entries.exists()

    page.get_by_role("link", name="Try again").tap()
    expect(page.locator("#entries li")).to_have_count(2)
    eventually(lambda: not queued(page))
    assert sorted(mia.entries.values_list("metric", "at")) == [("caffeine_mg", tapped), ("meal", tapped)]
    kept = page.evaluate("async () => (await (await caches.open('offline')).keys()).map((kept) => kept.url)")
    assert kept and all("/static/" in url or url.endswith("/offline/") for url in kept)


def test_an_entry_that_the_server_fails_on_is_kept_and_holds_up_no_other(practice, phone, monkeypatch):
    failures = []

    def fail_on_coffee(**entry):
        if entry["metric"] == "caffeine_mg":
            failures.append(entry)
            raise OSError
        add_entry(**entry)

    monkeypatch.setattr("coaching.diary.services.log.add_entry", fail_on_coffee)
    page = phone()
    page.get_by_role("button", name="Coffee").tap()
    expect(page.get_by_text("Kept on this device")).to_contain_text("Coffee")
    page.get_by_role("button", name="Meal").tap()
    expect(page.locator("#entries")).to_contain_text("Meal")

    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_text("Coffee is not saved yet")).to_be_visible()
    page.evaluate("dispatchEvent(new Event('online'))")
    page.get_by_role("button", name="Alcohol").tap()
    expect(page.locator("#entries")).to_contain_text("Alcohol")
    assert len(failures) == 3
    monkeypatch.setattr("coaching.diary.services.log.add_entry", add_entry)
    page.get_by_role("button", name="Try again").tap()
    expect(page.locator("#entries")).to_contain_text("Coffee")


def test_an_app_left_open_overnight_wakes_on_the_new_day(mia, phone, clock):
    check_in(mia, bedtime="23:00", wake_time="07:30")
    page = phone()
    expect(page.get_by_text("Wednesday 10 June")).to_contain_text("Checked in")
    clock.shift(timedelta(days=1))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text("Wednesday night, into Thursday 11 June")).to_be_visible()
    expect(page.get_by_role("button", name="Save check-in")).to_be_visible()


def test_the_next_morning_offline_has_the_check_in_and_the_members_tags(
    mia, phone, live_server, clock, monkeypatch
):
    tag = {"uid": uuid4(), "what": "Mum's visit", "at": at("15:00").isoformat()}
    signed_in(mia).post("/me/log/", tag)
    check_in(mia, bedtime="23:00", wake_time="07:00")
    page, wednesday = installed(phone()), DAY + timedelta(1)
    with monkeypatch.context() as outage:
        outage.setattr(WSGIRequestHandler, "parse_request", hang_up)
        page.clock.set_fixed_time(at("19:00", 1))
        page.reload()
        expect(page.get_by_text("You have checked in for Tuesday night")).to_be_visible()
        page.get_by_role("button", name="Meal").tap()
        page.get_by_role("button", name="Mum's visit").tap()
        clock.move_to(at("07:20", 2).timestamp())
        page.clock.set_fixed_time(at("07:20", 2))
        page.reload()
        expect(page.get_by_text("Wednesday night, into Thursday 11 June")).to_be_visible()
        page.get_by_role("group", name="Energy").get_by_role("radio", name="4").tap()
        page.get_by_role("radio", name="That was all").tap()
        save(page)
        expect(page.get_by_text("Kept on this device until Cairn has it: Your check-in")).to_be_visible()
        page.goto("about:blank")

    page.goto(f"{live_server.url}/me/")
    page.get_by_role("heading", name="Hello").wait_for()
    assert not page.get_by_role("button", name="Save check-in").count()
    expect(page.get_by_text("Your check-in for Wednesday night is saved")).to_be_visible()
    told = {"meal_to_bed_minutes": 240, "tag:mum_s_visit": 1, "caffeine_mg": 0, "wake_time": 420}
    assert values(mia, wednesday).items() >= told.items()
    assert values(mia, wednesday + timedelta(1)) == {"energy": 4}

    page.get_by_role("button", name="Sign out").tap()
    page.get_by_role("button", name="Sign in").wait_for()
    assert page.evaluate("localStorage.length") == 0


def test_a_server_that_hangs_gives_way_to_the_offline_page(mia, phone, monkeypatch):
    page, released = installed(phone()), threading.Event()
    monkeypatch.setattr(
        WSGIRequestHandler, "parse_request", lambda handler: released.wait(PATIENCE) and hang_up(handler)
    )
    try:
        page.reload()
        page.get_by_role("button", name="Coffee").tap()
        expect(page.get_by_text("Kept on this device")).to_contain_text("Coffee")
    finally:
        released.set()


def test_a_signed_out_phone_asks_to_sign_in_and_then_sends(practice, phone, live_server):
    page = installed(phone())
    Session.objects.all().delete()
    page.get_by_role("button", name="Coffee").dblclick()
    page.get_by_role("link", name="Sign in to send it").tap()
    expect(page.get_by_text("What you logged is kept on this device")).to_be_visible()
    sign_in(page, live_server.url, "mia@example.org")
    expect(page.locator("#entries")).to_contain_text("Coffee")
    assert practice.member.entries.count() == 1


def test_logging_a_drink_keeps_what_was_typed_and_the_page_asks_what_it_must(mia, phone):
    log(mia, "caffeine_mg", at("08:00"), 95)
    page = phone()
    page.get_by_label("Went to bed").fill("13:15")
    page.get_by_role("link", name="Tuesday's log").tap()
    page.get_by_label("Woke up").fill("06:45")
    page.get_by_label("Coffee (cups)").fill("3")
    page.get_by_label("At what time?").fill("12:00")
    page.get_by_role("button", name="Alcohol").tap()
    expect(page.get_by_text("1 drink logged")).to_be_visible()
    save(page)
    assert not queued(page)
    page.get_by_role("radio", name="That was all").tap()
    save(page)
    expect(page.get_by_text("From 13:15 to 06:45 is 17 h 30 min in bed")).to_be_visible()
    assert not mia.check_ins.exists()

    page.get_by_role("checkbox", name="It is right").tap()
    save(page)
    expect(page.get_by_text("Checked in")).to_be_visible()
    assert values(mia).items() >= {"in_bed_minutes": 1050, "caffeine_mg": 285, "alcohol_drinks": 1}.items()


def test_what_is_typed_before_the_scripts_have_come_is_kept(mia, live_server, new_page, monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    page = sign_in(new_page(390, service_workers="block"), live_server.url, "mia@example.org")
    held = []
    page.route("**/check-in.js", lambda route: held.append(route))
    page.goto(f"{live_server.url}/me/check-in/{DAY}/", wait_until="commit")
    page.get_by_label("Coffee (cups)").fill("3")
    eventually(lambda: page.wait_for_timeout(10) or held)
    held[0].continue_()
    page.wait_for_load_state()
    page.get_by_label("At what time?").fill("12:00")
    page.get_by_role("button", name="Alcohol").click()
    expect(page.get_by_text("1 drink logged")).to_be_visible()
    expect(page.get_by_label("Coffee (cups)")).to_have_value("3")
    connections.close_all()


def test_a_long_tag_and_large_text_fit_the_phone(mia, phone, live_server):
    signed_in(mia).post("/me/log/", {"uid": uuid4(), "what": "W" * 60, "at": at("15:00").isoformat()})
    page = phone()
    for path in ("/me/check-in/", f"/members/{mia.pk}/days/", f"/me/check-in/{DAY}/", "/me/"):
        page.goto(live_server.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    for tab in page.get_by_role("navigation", name="Main").get_by_role("link").all():
        box = tab.bounding_box()
        assert box["x"] + box["width"] <= 390 and tab.evaluate("(tab) => tab.scrollWidth <= tab.clientWidth")
