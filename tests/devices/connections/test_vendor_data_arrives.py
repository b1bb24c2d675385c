import json
from datetime import date, timedelta

import jsonschema
import pytest
from django.utils import timezone

from devices.connections.sync import sync_connections
from devices.events import Daily, Reading, Sleep
from devices.models.connections import VendorKeys
from devices.records import to_record
from devices.selectors import imports_of
from devices.services.imports import begin_import, store
from devices.sources.fitbit.logs import TRACKER
from tests.devices.connections.google import walk
from tests.devices.connections.phones import values
from tests.devices.connections.stand_in import Reply, berlin, on
from tests.devices.connections.withings import reply, times
from tests.reference import reference

NIGHT = berlin("03-04 23:00"), berlin("03-05 06:30"), 420


def synced(vendor):
    vendor.connect()
    sync_connections()
    assert not vendor.connection.error
    return vendor.member


@on()
def test_a_night_arrives_on_the_date_of_its_evening(vendor):
    vendor.nights, vendor.steps = [NIGHT], {"2026-03-04": 8000}
    vendor.workouts = [(berlin("03-04 18:00"), berlin("03-04 18:40"))]
    member = synced(vendor)
    expected = {"bedtime": 1380, "wake_time": 390, "sleep_minutes": 420, "in_bed_minutes": 450}
    expected |= {"deep_minutes": 60, "rem_minutes": 90, "steps": 8000, "exercise_minutes": 40}
    if vendor.source != "withings":
        expected |= {"resting_hr": 52, "hrv_ms": 48}
    day = member.days.get(date="2026-03-04")
    assert {name: day.values.get(name) for name in expected} == expected
    assert set(day.sources.values()) == {vendor.source}
    assert values(member, "weight_kg") == ({} if vendor.source == "oura" else {"2026-03-02": 71.5})
    assert not imports_of(member.user)


@on()
def test_history_comes_whole_across_pages_and_the_edges_of_windows(vendor, monkeypatch):
    monkeypatch.setattr("devices.connections.sync.HISTORY", timedelta(150))
    vendor.page_size = 25
    vendor.nights = [
        (NIGHT[0] - timedelta(back), NIGHT[1] - timedelta(back), 300 + back) for back in range(149)
    ]
    member = synced(vendor)
    expected = {str(start.date()): minutes for start, _, minutes in vendor.nights}
    assert values(member, "sleep_minutes") == expected


@on()
def test_edits_and_deletions_at_the_vendor_arrive_with_the_next_sync(vendor, clock):
    vendor.nights = [NIGHT, (berlin("03-02 23:00"), berlin("03-03 07:00"), 450)]
    vendor.steps = {"2026-03-04": 8000, "2026-03-03": 500}
    member = synced(vendor)
    vendor.nights, vendor.steps = [(berlin("03-05 00:30"), berlin("03-05 06:00"), 300)], {"2026-03-04": 6000}
    sync_connections()
    assert len(values(member, "steps")) == 2  # not yet due
    clock.shift(timedelta(minutes=61))
    sync_connections()
    assert values(member, "sleep_minutes") == {"2026-03-04": 300}
    assert values(member, "steps") == {"2026-03-04": 6000}


@on()
def test_a_sync_with_no_news_changes_nothing(vendor):
    vendor.nights, vendor.steps = [NIGHT], {"2026-03-04": 8000}
    member = synced(vendor)
    member.refresh_from_db()
    before, asked = (member.revision, list(member.events.values())), len(vendor.requests)
    vendor.sync_now()
    member.refresh_from_db()
    assert len(vendor.requests) > asked
    assert (member.revision, list(member.events.values())) == before


@on("oura")
def test_a_long_outage_leaves_no_gap(vendor, clock, monkeypatch):
    monkeypatch.setattr("devices.connections.sync.HISTORY", timedelta(150))
    member = synced(vendor)
    vendor.steps = {"2026-03-07": 100}
    clock.shift(timedelta(120))
    sync_connections()
    assert values(member, "steps") == {"2026-03-07": 100}


@on()
@pytest.mark.parametrize("file_first", [True, False])
def test_a_night_by_file_and_by_api_is_one_night_and_the_vendors_edit_wins(vendor, file_first):
    def upload():
        device, steps = "", Daily(NIGHT[0].date(), {"steps": 8000})
        if vendor.source == "fitbit":
            device, steps = TRACKER, Reading("steps", berlin("03-04 09:00"), 8000, TRACKER, 7200)
        events = [Sleep(*NIGHT[:2], {"sleep_minutes": 420}, device), steps]
        store(
            begin_import(member=vendor.member, name="export"), [to_record(vendor.source, e) for e in events]
        )

    vendor.nights, vendor.steps = [(berlin("03-04 23:30"), berlin("03-05 06:00"), 380)], {"2026-03-04": 7000}
    for step in (upload, lambda: synced(vendor))[:: 1 if file_first else -1]:
        step()
    assert values(vendor.member, "sleep_minutes") == {"2026-03-04": 380}
    assert values(vendor.member, "steps") == {"2026-03-04": 7000}
    assert not any(values(vendor.member, "nap_minutes").values())


@on("google")
def test_a_day_exported_at_noon_does_not_outlast_the_minutes_from_the_api(vendor):
    totals = [Daily(date(2026, 3, day), {"steps": 3000}) for day in (3, 4)]
    store(begin_import(member=vendor.member, name="dashboard"), [to_record("fitbit", t) for t in totals])
    vendor.steps = {"2026-03-04": 7000}
    assert values(synced(vendor), "steps") == {"2026-03-03": 3000, "2026-03-04": 7000}


@on("oura")
def test_a_worn_day_between_two_workouts_had_none(vendor):
    vendor.steps = {f"2026-03-0{day}": 5000 for day in (1, 2, 3, 5)}
    vendor.workouts = [(berlin(f"03-0{day} 18:00"), berlin(f"03-0{day} 18:30")) for day in (2, 5)]
    assert values(synced(vendor), "exercise_minutes") == {"2026-03-02": 30, "2026-03-03": 0, "2026-03-05": 30}


@on("oura")
@pytest.mark.parametrize("kind", ["deleted", "rest"])
def test_a_sleep_that_the_member_rejects_at_oura_goes(vendor, kind):
    vendor.nights = [NIGHT]
    member = synced(vendor)
    vendor.sleep_type = kind
    vendor.sync_now()
    assert not member.days.exists()


@on("google")
def test_a_classic_sleep_has_unknown_stages(vendor):
    vendor.nights, vendor.sleep_type = [NIGHT], "CLASSIC"
    member = synced(vendor)
    assert values(member, "sleep_minutes") and not values(member, "deep_minutes")


@on("google")
def test_only_a_missing_token_ends_a_list(vendor):
    pages = {
        None: {"dataPoints": [walk(berlin("03-04 09:00"), 100)], "nextPageToken": "a"},
        "a": {"nextPageToken": "b"},
        "b": {"dataPoints": [walk(berlin("03-04 15:00"), 50)]},
    }
    vendor.fault = lambda request: "/steps/" in request.path and Reply(pages[request.fields.get("pageToken")])
    assert values(synced(vendor), "steps") == {"2026-03-04": 150}


@on("google")
@pytest.mark.parametrize("repeats", [True, False])
def test_endless_pages_end_in_an_error(vendor, repeats):
    vendor.connect()
    vendor.fault = lambda request: Reply({"nextPageToken": "a" if repeats else f"a{len(vendor.requests)}"})
    sync_connections()
    assert "pages without end" in vendor.connection.error and not vendor.connection.synced_at


@on("withings")
def test_a_night_that_withings_copied_from_another_app_is_not_perfect(vendor):
    night = times(*NIGHT[:2]) | {"data": {"asleepduration": 25200, "wakeupduration": 0, "wakeupcount": 0}}
    vendor.fault = lambda request: request.path == "/v2/sleep" and reply({"series": [night]})
    day = synced(vendor).days.get(date="2026-03-04")
    assert day.values == {"bedtime": 1380, "wake_time": 390, "sleep_minutes": 420}


@on("withings")
def test_replies_recorded_from_withings_are_read(vendor, clock, monkeypatch):
    def recorded(request):
        if request.bearer and "offset" not in request.fields:  # only first pages were recorded
            return Reply(reference("vendors", "withings", f"{request.fields['action']}.json").read_bytes())
        return None

    reference()
    monkeypatch.setattr("devices.connections.sync.HISTORY", timedelta(1000))
    clock.move_to("2023-10-25T12:00:00+00:00")
    VendorKeys.objects.update(paused_until=timezone.now())
    vendor.fault = recorded
    member = synced(vendor)
    assert values(member, "steps") == {"2023-10-20": 1209, "2023-10-21": 1155}
    assert values(member, "weight_kg") == {"2023-09-02": 118}
    assert values(member, "exercise_minutes")["2023-08-29"] == round((502 - 80) / 60, 2)
    assert values(member, "sleep_minutes")["2021-04-17"] == 18660 / 60


@on()
def test_the_check_against_the_spec_notices_a_wrong_reply(vendor):
    reference()
    vendor.steps = {"2026-03-04": 8000}
    synced(vendor)
    request, answer = next(pair for pair in vendor.answered if "8000" in json.dumps(pair[1].body))
    wrong = json.loads(json.dumps(answer.body).replace('"8000"', "8000").replace("8000", "[]"))
    with pytest.raises((AssertionError, jsonschema.ValidationError)):
        vendor.check(request, Reply(wrong))


@on()
def test_connecting_another_account_keeps_the_days_of_the_first(vendor):
    vendor.nights = [NIGHT, (berlin("02-10 23:00"), berlin("02-11 07:00"), 450)]
    vendor.steps = {"2026-03-02": 8000}
    member = synced(vendor)
    vendor.nights, vendor.steps = [(berlin("03-05 00:30"), berlin("03-05 06:00"), 300)], {"2026-03-05": 6000}
    synced(vendor).refresh_from_db()
    vendor.sync_now()
    assert values(member, "sleep_minutes") == {"2026-02-10": 450, "2026-03-04": 300}
    assert values(member, "steps") == {"2026-03-02": 8000, "2026-03-05": 6000}
