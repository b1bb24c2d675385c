import json
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import requests
from django.urls import reverse

from coaching.caseload.services.lost_connections import tell_of_lost_connections
from devices.connections.home_sync import sync_homes
from devices.events import Sleep
from devices.models.connections import Connection
from devices.models.home import Home
from devices.reading.report import Report
from devices.records import to_record
from devices.services.imports import begin_import, store
from devices.sources.home_assistant import exchange
from devices.sources.home_assistant.readings import sampled
from tests.coaching.bedroom.bedroom import berlin
from tests.coaching.bedroom.stand_in import BROKEN, SERVICES, TOKEN
from tests.devices.connections.stand_in import Reply
from tests.practice import signed_in
from tests.reference import reference

NIGHT = date(2026, 6, 28)


@pytest.fixture
def slept(room, hass):
    """68 °F for six hours, no reading for one, and 55.4 °F for one: (6 x 20 + 13) / 7 = 19 °C."""
    batch = begin_import(member=room.member, name="night", by=room.member.user)
    store(batch, [to_record("oura", Sleep(berlin("23:00", 28), berlin("07:00"), {"sleep_minutes": 450}))])
    hass.record("sensor.warmth", berlin("12:00", 28), "90", "°F")
    for at, state in (("22:59", "68"), ("05:00", "unavailable"), ("06:00", "55.4"), ("07:01", "90")):
        hass.record("sensor.warmth", berlin(at, 28 if at > "12" else 29), state, "°F")
    for at, day, state in (("12:00", 10, "60"), ("12:00", 28, "47"), ("07:01", 29, "60")):
        hass.record("sensor.damp", berlin(at, day), state, "%")
    room.post("home_sensors", bedroom_temp_c="sensor.warmth", bedroom_humidity_pct="sensor.damp")
    return room


def room_values(room):
    values = room.member.days.get(date=NIGHT).values
    return values.get("bedroom_temp_c"), values.get("bedroom_humidity_pct")


def sync_now(room):
    room.post("sync_home")
    sync_homes()


def test_a_night_gets_the_mean_over_time_in_celsius_and_keeps_it(slept, hass):
    sync_homes()
    assert room_values(slept) == (pytest.approx(19, abs=0.11), 47)
    assert "Last synced just now" in slept.page("connections")
    hass.history.clear()  # purged
    slept.post("home_sensors", bedroom_temp_c="sensor.warmth")
    sync_homes()
    assert room_values(slept) == (pytest.approx(19, abs=0.11), 47)
    assert "Is the sensor offline, or renamed?" in slept.page()


def test_a_sensor_that_is_stuck_on_its_last_value_is_not_a_steady_room(slept):
    """Its humidity stood at 60% from the 10th to the 28th."""
    sync_homes()
    measured = [day.date for day in slept.member.days.all() if "bedroom_humidity_pct" in day.values]
    assert NIGHT in measured and min(measured) >= NIGHT - timedelta(days=1)


def test_it_syncs_each_hour_and_catches_up_after_a_gap(slept, hass, clock):
    sync_homes()
    hass.requests.clear()
    clock.shift(timedelta(minutes=50))
    sync_homes()
    assert hass.requests == []
    clock.shift(timedelta(days=3))
    sync_homes()
    days = {path.split("/")[-1][:10] for _, path in hass.requests if "history" in path}
    assert days == {"2026-06-28", "2026-06-29", "2026-06-30", "2026-07-01"}  # local midnights, in UTC


def test_a_day_that_is_partly_purged_is_not_read_again(slept, hass):
    """On 29 June it has purged up to the small hours of the 19th."""
    sync_homes()
    assert min(path for _, path in hass.requests if "history" in path).endswith("06-19T22:00:00Z")


def test_each_change_has_its_own_unit_and_a_day_may_have_25_hours():
    start = datetime(2026, 10, 25, tzinfo=ZoneInfo("Europe/Berlin"))
    changes = [("20", "°C"), ("68", "°F"), ("293.15", "K"), ("nan", "°C"), ("20", None)]
    history = [
        {
            "state": state,
            "attributes": {"unit_of_measurement": unit},
            "last_updated": (start.astimezone(UTC) + timedelta(hours=hour)).isoformat(),
        }
        for hour, (state, unit) in enumerate([*changes, changes[0]])
    ]
    readings = list(sampled("bedroom_temp_c", history, start, start + timedelta(1), "", report := Report()))
    assert [reading.value for reading in readings] == pytest.approx([20] * 23 * 12)
    assert "no unit" in report.notes[0]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply("", 429), "slow down"),
        (BROKEN, "HTTP 500"),
        (Reply("", 404), "keeps no history"),
        (Reply([], stalls=True), "did not answer in time"),
        (Reply([], cut_off=True), "cut off"),
        (Reply("<html>a secret page"), "cannot read"),
        (Reply([[{"state": "20"}]]), "cannot read"),
        (Reply(" " * 200_000), "in one reply"),
    ],
)
def test_a_fault_is_named_backed_off_from_and_loses_nothing(slept, hass, clock, monkeypatch, reply, words):
    Home.objects.update(read_from=NIGHT)
    with monkeypatch.context() as patch:
        patch.setattr(exchange, "REPLY_SECONDS", 0.2 if reply.stalls else 10)
        patch.setattr(exchange, "MOST_BYTES", 100_000)
        hass.fault, hass.requests = lambda *_: reply, []
        sync_homes()
        sync_homes()
    page = slept.page("connections")
    assert words in page and "secret page" not in page and len(hass.requests) == 1
    hass.fault = lambda *_: None
    clock.shift(timedelta(minutes=2))
    sync_homes()
    assert room_values(slept)[1] == 47 and words not in slept.page()


def test_a_deleted_token_is_tried_once_and_member_and_coach_are_told(slept, hass, clock):
    hass.token, hass.requests = "a-new-token", []
    sync_homes()
    clock.shift(timedelta(days=1))
    sync_now(slept)
    tell_of_lost_connections()
    assert len(hass.requests) == 1 and "Needs reconnecting" in slept.page("connections")
    assert "Home Assistant has stopped" in signed_in(slept.practice.coach).get(reverse("members")).text
    slept.connect(hass.address, "a-new-token")
    sync_homes()
    assert room_values(slept)[1] == 47


def test_the_token_is_never_shown_and_only_bedroom_entities_are_kept(room, hass):
    refused = room.connect(hass.address, "a-wrong-token").text
    assert "did not accept the token" in refused and "a-wrong-token" not in refused
    assert TOKEN not in str(Connection.objects.values()) + room.page() + room.page("connect_home")
    assert "front_door" not in str(room.member.home.entities) and "&lt;b&gt;Warmth" in room.page()
    assert "valid choice" in room.allow("light", entity="lock.front_door", limit=20).text
    assert "valid choice" in room.post("home_sensors", bedroom_temp_c="sensor.damp").text


@pytest.mark.parametrize(("fields", "left"), [({}, 47), ({"delete": ""}, None)])
def test_disconnecting_forgets_the_token_and_offers_to_delete(slept, hass, clock, fields, left):
    sync_homes()
    slept.post("disconnect_home", **fields)
    hass.requests.clear()
    clock.shift(timedelta(days=1))
    sync_homes()
    assert room_values(slept)[1] == left and Connection.objects.get().grant == "" and hass.requests == []


def test_it_is_not_offered_as_a_file(practice):
    upload = signed_in(practice.member).get(reverse("upload", args=[practice.member.pk])).text
    assert "SensorPush" in upload and "Home Assistant" not in upload


def test_the_stand_in_answers_as_the_real_program_did(hass):
    recorded = json.loads(reference("vendors", "home-assistant", "exchanges.json").read_text())
    compared = 0
    for each in recorded if isinstance(recorded, list) else recorded["exchanges"]:
        request, body = each["request"], each["body"]
        if each["status"] == 200 and request["path"].startswith("/api/states/"):
            hass.states[body["entity_id"]] = body
        elif request["path"].removeprefix("/api/services/") in SERVICES | {"climate/no_such"}:
            if "play_media" in request["path"] or "brightness_pct" in request["json"]:
                continue  # the first one's state was not recorded, and Cairn does not send the second
            headers = {"Authorization": f"Bearer {TOKEN}"}
            reply = requests.post(hass.address + request["path"], json=request["json"], headers=headers)
            assert reply.status_code == each["status"], each["note"]
            if reply.ok:
                assert [state["state"] for state in reply.json()] == [state["state"] for state in body]
                for ours, real in zip(reply.json(), body, strict=True):
                    assert ours["attributes"].items() <= real["attributes"].items(), each["note"]
            compared += 1
    assert compared == 12
