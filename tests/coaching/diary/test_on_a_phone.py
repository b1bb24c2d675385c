from datetime import UTC, datetime, timedelta

import pytest
from django.core.servers.basehttp import WSGIRequestHandler
from django.db import connections
from playwright.sync_api import expect

from coaching.diary.services.log import add_entry
from tests.coaching.diary.conftest import DAY, check_in, values
from tests.real_parts import eventually, sign_in


@pytest.fixture
def phone(monkeypatch, live_server, practice, new_page):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop in this thread
    yield lambda: sign_in(new_page(390, has_touch=True), live_server.url, "mia@example.org")
    connections.close_all()


def hang_up(handler):
    handler.close_connection = True
    return False


def test_a_usual_night_takes_three_taps_with_no_wearable(mia, phone):
    usual = {"sleep_latency_minutes": 15, "awakenings": 1, "awake_minutes": 10}
    check_in(mia, DAY - timedelta(1), bedtime="23:00", wake_time="07:30", **usual)
    page = phone()
    page.get_by_role("radio", name="Good").tap()
    page.get_by_role("checkbox", name="None").tap()
    page.get_by_role("button", name="Save check-in").tap()

    expect(page.get_by_text("Checked in")).to_be_visible()
    night = values(mia)
    assert (
        night.items() >= {"night_rating": 4, "wake_time": 460, "caffeine_mg": 0, "alcohol_drinks": 0}.items()
    )
    assert night["sleep_minutes"] == night["in_bed_minutes"] - 25
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_entries_made_offline_survive_a_reload_and_arrive_once_with_their_time(practice, phone, monkeypatch):
    page, mia = phone(), practice.member
    page.wait_for_function("() => navigator.serviceWorker.controller")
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
    eventually(lambda: page.evaluate("localStorage.length") == 1)
    assert sorted(mia.entries.values_list("metric", "at")) == [("caffeine_mg", tapped), ("meal", tapped)]
    kept = page.evaluate("async () => (await (await caches.open('offline')).keys()).map((kept) => kept.url)")
    assert kept and all("/static/" in url or url.endswith("/offline/") for url in kept)


def test_an_entry_that_the_server_fails_on_is_kept_and_holds_up_no_other(practice, phone, monkeypatch):
    def fail_on_coffee(**entry):
        assert entry["metric"] != "caffeine_mg"
        add_entry(**entry)

    monkeypatch.setattr("coaching.diary.services.log.add_entry", fail_on_coffee)
    page = phone()
    page.get_by_role("button", name="Coffee").tap()
    page.get_by_role("button", name="Meal").tap()
    expect(page.locator("#entries")).to_contain_text("Meal")
    expect(page.get_by_text("Kept on this device")).to_contain_text("Coffee")


def test_an_app_left_open_overnight_wakes_on_the_new_day(mia, phone, clock):
    check_in(mia, bedtime="23:00", wake_time="07:30")
    page = phone()
    expect(page.get_by_text("Wednesday 10 June")).to_contain_text("Checked in")
    clock.shift(timedelta(days=1))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text("Thursday 11 June")).to_be_visible()
    expect(page.get_by_role("button", name="Save check-in")).to_be_visible()
