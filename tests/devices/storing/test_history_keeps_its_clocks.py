"""A change of time zone moves nothing that came before it."""

from datetime import date, datetime, time
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest
from django.core.management import call_command
from django.db import connections
from playwright.sync_api import expect

from accounts.models import Member
from accounts.services.zones import ALWAYS, choose_zone, move_to_zone
from coaching.diary.services.log import add_entry
from devices.selectors.schedule import night_on
from devices.services.imports import undo
from tests.coaching.diary.conftest import check_in
from tests.devices.connections.phones import ANDROID, IPHONE, Phone, metric, values
from tests.devices.uploads import saved, zipped
from tests.practice import join, signed_in
from tests.real_parts import sign_in
from tests.reference import reference

CHICAGO, LONDON, TOKYO = "America/Chicago", "Europe/London", "Asia/Tokyo"
SLEEP_CYCLE = (
    "Start;End;Sleep quality;Time in bed (seconds);Time asleep (seconds)\n"
    "2026-03-04 22:04:00;2026-03-05 04:13:00;80%;22140;20400\n"
)
TAKEOUT = {
    "steps-2026-03-01.json": [{"dateTime": "03/05/26 02:00:00", "value": "700"}],
    "altitude-2026-03-01.json": [{"dateTime": "03/04/26 09:00:00", "value": "30"}],
    "exercise-0.json": [
        {"activityName": "Run", "activeDuration": 1_800_000, "startTime": "03/05/26 01:00:00"}
    ],
}


@pytest.fixture
def mia(db):
    member = join("Mia", None)
    move_to_zone(member=member, zone=CHICAGO, since=ALWAYS)
    return member


def upload(member, path, *options):
    call_command("import_data", "--member", member.handle, *options, path)
    return member.imports.filter(listed=True).first()


def days(member):
    return {day.date: day.values for day in member.days.all()}


def night_in_utc(start, end):
    seconds = (datetime.fromisoformat(end) - datetime.fromisoformat(start)).seconds
    return {"sleep": [{"session_end_time": end, "duration_seconds": seconds}]}


def test_a_real_export_uploaded_again_after_a_move_changes_no_day(mia):
    upload(mia, reference("exports", "fitbit/a"))
    before = days(mia)
    # The file's offset is +07:00 by then, and its times are local though marked as UTC.
    assert [before[date(2025, 8, 7)][name] for name in ("bedtime", "wake_time")] == [
        23 * 60 + 16,
        6 * 60 + 17,
    ]
    choose_zone(member=mia, zone=LONDON)
    assert upload(mia, reference("exports", "fitbit/a")).outcome["new"] == 0
    assert days(mia) == before


@pytest.mark.parametrize("zone", [LONDON, TOKYO, "Pacific/Honolulu"])
def test_a_file_read_again_in_another_zone_keeps_its_first_clock_until_that_is_undone(mia, tmp_path, zone):
    path = saved(tmp_path, "all.zip", zipped(TAKEOUT | {"sleepdata.csv": SLEEP_CYCLE}))
    first = upload(mia, path)
    before = days(mia)
    expected = {"steps": 700, "floors": 3, "exercise_minutes": 30, "sleep_minutes": 340, "bedtime": 1324}
    assert before[date(2026, 3, 4)].items() >= expected.items()
    upload(mia, path, "--timezone", zone)
    assert days(mia)[date(2026, 3, 4)] == before[date(2026, 3, 4)]
    assert len(values(mia, "steps")) == len(values(mia, "bedtime")) == len(values(mia, "floors")) == 1
    undo(first)
    assert values(mia, "steps") == {"2026-03-04" if "Honolulu" in zone else "2026-03-05": 700}


def test_each_night_of_a_push_in_utc_is_on_the_clock_of_where_it_was_slept(mia, time_machine):
    time_machine.move_to("2026-03-09 12:00 +0000")
    move_to_zone(member=mia, zone=TOKYO, since=date(2026, 3, 6))
    for start, end in ("2026-03-05T05:00Z", "2026-03-05T13:00Z"), ("2026-03-07T13:30Z", "2026-03-07T22:00Z"):
        Phone(mia, ANDROID).send(night_in_utc(start, end))
    assert values(mia, "bedtime") == {"2026-03-04": 23 * 60, "2026-03-07": 22 * 60 + 30}


def test_steps_that_a_phone_sends_again_on_its_new_clock_stay_on_their_day(mia):
    for at in "2026-03-04 20:00:00 -0600", "2026-03-05 11:00:00 +0900":
        Phone(mia, IPHONE).send(metric("step_count", "count", {"date": at, "qty": 500}))
    assert values(mia, "steps") == values(mia, "steps_evening") == {"2026-03-04": 500}


def test_a_check_in_after_a_move_leaves_the_log_and_the_check_in_before_it_alone(mia, time_machine):
    time_machine.move_to("2026-03-06 14:00 +0000")
    at = datetime(2026, 3, 5, 15, tzinfo=ZoneInfo(CHICAGO))
    add_entry(member=mia, uid=uuid4(), metric="caffeine_mg", at=at, amount=95)
    check_in(mia, date(2026, 3, 5), bedtime="23:00", wake_time="07:00", complete="on")
    before = days(mia)
    assert before[date(2026, 3, 5)]["late_caffeine_mg"] == 95
    choose_zone(member=mia, zone="Pacific/Honolulu")
    check_in(mia, date(2026, 3, 4), bedtime="23:00", wake_time="07:00")
    assert days(mia)[date(2026, 3, 5)].items() >= before[date(2026, 3, 5)].items()


@pytest.mark.parametrize(
    ("zone", "followed", "checked_in"),
    [
        (TOKYO, "2026-03-06 07:10 +0900", "2026-03-06 07:15 +0900"),
        ("Pacific/Honolulu", "2026-03-05 20:00 -1000", "2026-03-06 07:15 -1000"),
    ],
)
def test_the_first_night_abroad_has_its_true_length(mia, time_machine, zone, followed, checked_in):
    time_machine.move_to(followed)
    move_to_zone(member=mia, zone=zone)
    time_machine.move_to(checked_in)
    check_in(mia, date(2026, 3, 5), bedtime="23:00", wake_time="07:00")
    assert values(mia, "in_bed_minutes") == {"2026-03-05": 480}


def test_a_night_that_is_in_stays_though_its_hours_come_round_again_far_west(mia, time_machine):
    move_to_zone(member=mia, zone=TOKYO, since=ALWAYS)
    time_machine.move_to("2026-03-06 08:00 +0900")
    check_in(mia, date(2026, 3, 5), bedtime="23:00", wake_time="07:00")
    move_to_zone(member=mia, zone=CHICAGO)  # where it is 17:00 on the 5th
    bed, _ = night_on(date(2026, 3, 5), time(23), time(7), mia.zone)
    assert bed.isoformat() == "2026-03-05T23:00:00+09:00"


def test_a_wrong_zone_that_is_put_right_before_any_data_holds_for_every_date(mia):
    choose_zone(member=mia, zone=TOKYO)
    assert datetime.combine(date(2020, 1, 1), time(), mia.zone).isoformat().endswith("+09:00")


def test_a_past_trip_can_be_added_but_not_one_to_come(mia):
    client = signed_in(mia)
    for zone, since in (TOKYO, "2026-01-10"), (CHICAGO, "2026-01-20"):
        client.post("/settings/zones/", {"zone": zone, "since": since})
    assert "not come yet" in client.post("/settings/zones/", {"zone": TOKYO, "since": "2999-01-01"}).text
    mia.refresh_from_db()
    hours = [
        datetime.fromisoformat(f"2026-01-{day}T12:00Z").astimezone(mia.zone).hour for day in ("09", 15, 21)
    ]
    assert hours == [6, 21, 6]


def test_a_phone_in_another_zone_offers_once_to_follow_it(monkeypatch, live_server, practice, new_page):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop in this thread
    page = sign_in(new_page(390, timezone_id=TOKYO), live_server.url, "mia@example.org")
    page.get_by_role("button", name="Keep Berlin time").click()
    page.reload()
    expect(page.locator("#zone-offer")).to_be_hidden()
    page.evaluate("localStorage.removeItem('zone-declined')")
    page.reload()
    page.get_by_role("button", name="Use Tokyo time").click()
    expect(page.get_by_text("on the clock of Asia/Tokyo")).to_be_visible()
    expect(page.locator("#zone-offer")).to_be_hidden()
    assert Member.objects.get(handle="mia").timezone == TOKYO
    connections.close_all()  # those opened under Playwright's event loop
