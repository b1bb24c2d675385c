from datetime import timedelta

import pytest
from django.utils import timezone

from devices.connections import calls
from devices.connections.calls import _keep_pace
from devices.connections.sync import sync_connections
from devices.connections.vendors import VENDORS
from tests.devices.connections.phones import values
from tests.devices.connections.stand_in import Reply, on
from tests.practice import join, signed_in

STEPS = {"2026-03-04": 8000}
FAULTS = {
    "had a problem (HTTP 503)": Reply(b"<html>Down</html>", 503),
    "had a problem (HTTP 302)": Reply(status=302, headers={"Location": "/elsewhere"}),
    "did not answer in time": Reply(stalls=True),
    "cut off": Reply({"data": [], "status": 0, "body": {}}, cut_off=True),
    "cannot read": Reply(b"<html>Sign in to the network</html>"),
    "Cairn cannot read": Reply(),
}


def page_of(vendor):
    return signed_in(vendor.member).get("/me/connections/").text


@on()
def test_a_fault_is_named_deletes_nothing_and_passes(connected, clock, monkeypatch):
    for words, reply in FAULTS.items():
        with monkeypatch.context() as patch:
            patch.setattr(calls, "TIMEOUT_SECONDS", 0.1 if reply.stalls else 20)
            connected.fail_data_with(reply)
            connected.sync_now()
        assert words in page_of(connected) and connected.connection.state == "on"
        assert values(connected.member, "steps") == STEPS
    connected.mend()
    clock.shift(timedelta(hours=1))
    sync_connections()
    assert not connected.connection.error


@on("oura")
def test_a_fault_on_a_later_page_deletes_nothing(connected):
    connected.steps |= {"2026-03-02": 1, "2026-03-03": 2}
    connected.sync_now()
    connected.fault = lambda request: "next_token" in request.fields and Reply(status=500)
    connected.sync_now()
    assert connected.connection.error and len(values(connected.member, "steps")) == 3


@on("withings")
def test_an_entry_that_cannot_be_read_is_reported_and_not_taken_as_deleted(connected):
    connected.steps["2026-03-04"] = "many"
    connected.sync_now()
    connected.answered.clear()  # they break the spec on purpose
    assert values(connected.member, "steps") == STEPS and "cannot be read" in page_of(connected)


@on("oura")
def test_the_wait_doubles_while_a_vendor_is_down(connected, clock):
    connected.fail_data_with(Reply(status=500))
    connected.sync_now()
    waits = []
    for _ in range(11):
        wait = connected.connection.due_at - timezone.now()
        waits.append(round(wait / timedelta(minutes=1)))
        clock.shift(wait + timedelta(seconds=1))
        sync_connections()
    assert waits == [1, 2, 4, 8, 16, 32, 64, 128, 256, 360, 360]


@on()
@pytest.mark.parametrize("retry_after", ["900", "Fri, 06 Mar 2026 12:15:00 GMT"])
def test_a_rate_limit_is_waited_out_even_by_sync_now(connected, clock, retry_after):
    connected.fail_data_with(Reply(status=429, headers={"Retry-After": retry_after}))
    connected.sync_now()
    connected.mend()
    asked = len(connected.requests)
    clock.shift(timedelta(minutes=13))
    connected.sync_now()
    assert len(connected.requests) == asked and "slow down" in page_of(connected)
    assert "Will try again" in page_of(connected)
    clock.shift(timedelta(minutes=3))
    sync_connections()
    assert len(connected.requests) > asked and not connected.connection.error


@on("withings")
def test_withings_limit_holds_back_every_member(connected):
    connected.fail_data_with(Reply({"status": 601, "body": {}}))
    connected.sync_now()
    assert values(connected.member, "steps") == STEPS
    connected.mend()
    connected.member = join("Noa", None)
    connected.connect()
    asked = len(connected.requests)
    sync_connections()
    assert len(connected.requests) == asked


def test_calls_are_spaced_to_the_vendors_limit(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(calls, "_last_call", {})
    monkeypatch.setattr(calls.time, "monotonic", lambda: now[0])
    monkeypatch.setattr(calls.time, "sleep", lambda seconds: now.insert(0, now[0] + seconds))
    for _ in range(121):
        _keep_pace(VENDORS["withings"])
    assert now[0] == 1060


@on("oura")
@pytest.mark.parametrize("status", [401, 403])
def test_a_kind_of_data_that_is_withheld_keeps_its_history_and_stops_no_other(connected, status):
    refusal = Reply({"detail": "Token is not authorized access daily scope."}, status)
    connected.fault = lambda request: request.path.endswith("daily_activity") and refusal
    connected.sync_now()
    assert values(connected.member, "steps") == STEPS and not connected.connection.error
    assert "did not share your steps" in page_of(connected)


@on("oura")
def test_a_lapsed_oura_membership_is_not_a_lost_grant(connected):
    connected.fail_data_with(Reply(status=403))
    connected.sync_now()
    assert connected.connection.state == "on" and "membership" in connected.connection.error


@on("google")
def test_google_refusing_every_call_is_a_lost_grant(connected):
    connected.fail_data_with(Reply(status=403))
    connected.sync_now()
    assert connected.connection.state == "lost"


@on("google")
def test_an_api_that_the_lead_has_not_enabled_costs_no_member_their_grant(connected):
    connected.fail_data_with(Reply({"error": {"details": [{"reason": "SERVICE_DISABLED"}]}}, 403))
    connected.sync_now()
    assert connected.connection.state == "on" and "Ask its lead" in connected.connection.error


@on("google")
def test_a_google_account_with_no_health_data_is_not_asked_again_and_today_says_what_to_do(connected):
    unlinked = {"status": "FAILED_PRECONDITION", "details": [{"reason": "ACCOUNT_NOT_LINKED"}]}
    connected.fail_data_with(Reply({"error": unlinked}, 400))
    connected.sync_now()
    assert (connected.connection.state, connected.connection.due_at) == ("lost", None)
    assert "choose the account that the app uses" in signed_in(connected.connection.member).get("/me/").text
