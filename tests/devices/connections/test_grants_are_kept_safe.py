import logging
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from accounts.models import User
from accounts.services.members import archive, assign_coach, restore
from coaching.caseload.services.lost_connections import tell_of_lost_connections
from coaching.notices.models import Notice
from devices.connections import oauth
from devices.connections.feed import packed
from devices.connections.sync import sync_connections
from devices.connections.vendors import VENDORS, set_keys
from devices.models.connections import Connection, VendorKeys
from tests.coaching.lists import needs_me
from tests.devices.connections.phones import values
from tests.devices.connections.stand_in import CLIENT_ID, CLIENT_SECRET, Reply, on
from tests.practice import LAST_DAY, give_days, login, share, signed_in
from tests.real_parts import sign_in

EXPIRY = timedelta(hours=3)


@on()
def test_tokens_are_refreshed_again_and_again_and_never_in_the_clear(connected, clock, caplog):
    caplog.set_level(logging.INFO)
    for count in (1, 2):
        clock.shift(EXPIRY)
        sync_connections()
        assert connected.refreshes == count and not connected.connection.error
    stored = str([*Connection.objects.values(), *VendorKeys.objects.values()]) + caplog.text
    assert "secret-" not in stored and CLIENT_SECRET not in stored


@on()
def test_a_token_refused_before_its_time_is_refreshed_once(connected):
    connected.access = "another"
    connected.sync_now()
    assert connected.refreshes == 1 and not connected.connection.error


@on("oura")
def test_an_app_from_ouras_newer_portal_stays_connected(connected, clock):
    connected.refreshes_at = "oura_tokens"
    clock.shift(EXPIRY)
    connected.fault = lambda request: request.host == "oura_tokens" and Reply(status=502)
    sync_connections()
    assert connected.connection.state == "on"
    connected.mend()
    connected.sync_now()
    assert connected.refreshes == 1 and not connected.connection.error


@on("oura")
def test_a_second_worker_does_not_refresh_while_the_first_does(connected, clock, monkeypatch):
    def refresh_with_a_rival(*args, refresh=oauth.refresh):
        token = refresh(*args)
        connected.sync_now()  # when the old token is spent and the new one is not yet stored
        return token

    monkeypatch.setattr(oauth, "refresh", refresh_with_a_rival)
    clock.shift(EXPIRY)
    sync_connections()
    assert connected.refreshes == 1 and connected.connection.state == "on" and not connected.connection.error


@on("oura")
def test_a_worker_that_stalls_past_its_lease_does_not_lose_the_grant(connected, clock, monkeypatch):
    def stall(*args):
        monkeypatch.setattr(oauth, "refresh", refresh)
        clock.shift(2 * Connection.LEASE)
        sync_connections()
        return refresh(*args)  # with the token that the rival has spent

    refresh = oauth.refresh
    monkeypatch.setattr(oauth, "refresh", stall)
    clock.shift(EXPIRY)
    sync_connections()
    connected.sync_now()
    assert connected.connection.state == "on" and not connected.connection.error


@on()
def test_a_revoked_grant_asks_the_member_once_tells_the_coach_and_stops(connected, clock):
    member, coach, grant = connected.member, login("Cleo", is_coach=True), connected.connection.grant
    assign_coach(member=member, coach=coach)
    share(member)

    def told():
        return [r.text for standing in needs_me(coach) for r in standing.news if "reconnect" in r.text]

    connected.revoke()
    connected.sync_now()
    asked = len(connected.requests)
    for _ in range(2):
        tell_of_lost_connections()
        clock.shift(timedelta(days=1))
        connected.sync_now()
    assert len(connected.requests) == asked and connected.connection.grant == grant
    assert [notice.user for notice in Notice.objects.order_by("pk")] == [member.user, coach]
    assert len(told()) == 1 and values(member, "steps")
    assert "Needs reconnecting" in signed_in(member).get("/me/connections/").text
    connected.connect()
    sync_connections()
    assert not connected.connection.error and not told()


@on()
@pytest.mark.parametrize("reply", [Reply(status=500), Reply(status=429), Reply({"status": 0, "body": {}})])
def test_a_refresh_that_fails_for_now_keeps_the_grant(connected, clock, reply):
    grant, connected.fault = connected.connection.grant, lambda request: reply
    clock.shift(EXPIRY)
    sync_connections()
    assert connected.connection.error
    assert (connected.connection.state, connected.connection.grant) == ("on", grant)


@on("oura", "google")
def test_wrong_keys_are_the_practices_fault_and_right_ones_mend_it(connected, clock):
    set_keys(vendor=VENDORS[connected.source], client_id=CLIENT_ID, client_secret="mistyped")
    connected.fault = lambda request: (
        request.host == "oura_tokens" and Reply({"error": "invalid_client"}, 401)
    )
    clock.shift(EXPIRY)
    sync_connections()
    assert connected.connection.state == "on" and "new keys" in connected.connection.error
    set_keys(vendor=VENDORS[connected.source], client_id=CLIENT_ID, client_secret=CLIENT_SECRET)
    sync_connections()
    assert not connected.connection.error


@on("oura")
def test_a_callback_that_this_browser_did_not_start_connects_nothing(vendor):
    browser = signed_in(vendor.member)
    for state in ("", "guessed"):
        answer = browser.get(
            "/me/connections/oura/callback/", {"code": "the-code", "state": state}, follow=True
        )
        assert "did not start in this browser" in answer.text
        browser.get("/me/connections/oura/connect/")
    assert not vendor.requests and not Connection.objects.exists()


@on()
@pytest.mark.parametrize("delete", [True, False])
def test_disconnecting_revokes_the_grant_and_deletes_only_if_asked(connected, clock, delete):
    give_days(connected.member, {LAST_DAY: {"steps": 5}})
    clock.shift(EXPIRY)
    form = {"delete": ""} if delete else {}
    answer = signed_in(connected.member).post(
        f"/me/connections/{connected.source}/disconnect/", form, follow=True
    )
    assert "did not confirm" not in answer.text
    assert connected.refresh is None and not connected.connection.grant
    assert values(connected.member, "steps") == {str(LAST_DAY): 5} | ({} if delete else {"2026-03-04": 8000})


@on("oura")
def test_disconnecting_while_the_vendor_is_down_says_what_is_left_to_do(connected):
    connected.fault = lambda request: Reply(status=503)
    answer = signed_in(connected.member).post("/me/connections/oura/disconnect/", follow=True)
    assert "did not confirm" in answer.text and not connected.connection.grant


@on("oura")
def test_a_sync_that_is_running_brings_no_deleted_data_back(connected, monkeypatch):
    def fetch_then_disconnect(source, events, report):
        if records := packed(source, events, report):
            signed_in(connected.member).post("/me/connections/oura/disconnect/", {"delete": ""})
        return records

    monkeypatch.setattr("devices.connections.sync.packed", fetch_then_disconnect)
    connected.sync_now()
    assert not connected.member.events.exists() and connected.connection.state == "off"


@on("oura")
def test_nothing_is_fetched_for_a_member_who_is_archived_or_cannot_sign_in(connected, clock):
    member, asked = connected.member, len(connected.requests)
    archive(member=member)
    connected.sync_now()
    assert "Paused" in signed_in(member).get("/me/connections/").text
    restore(member=member)
    User.objects.update(is_active=False)
    sync_connections()
    assert len(connected.requests) == asked
    User.objects.update(is_active=True)
    sync_connections()
    assert len(connected.requests) > asked


def test_withings_can_probe_the_redirect_address(client, db):
    assert client.head("/me/connections/withings/callback/").status_code == 200


def test_a_vendor_is_offered_once_the_lead_has_entered_its_keys(practice):
    lead, member = signed_in(practice.lead), signed_in(practice.member)
    assert "Oura" not in member.get("/me/connections/").text
    assert member.get("/me/connections/oura/connect/").status_code == 409
    keys = {"source": "oura", "oura-client_id": CLIENT_ID, "oura-client_secret": CLIENT_SECRET}
    assert CLIENT_SECRET not in lead.post("/vendors/", keys, follow=True).text
    assert [card.label for card in member.get("/me/connections/").context["vendors"]] == ["Oura"]
    lead.post("/vendors/", {"source": "oura", "remove": ""})
    assert "Oura" not in member.get("/me/connections/").text


@on("oura")
def test_a_browser_gets_to_the_vendor_and_back_under_the_policy(
    live_server, vendor, settings, new_page, clock
):
    settings.PUBLIC_URL, vendor.steps = live_server.url, {"2026-03-04": 8000}
    settings.SESSION_COOKIE_AGE = settings.CSRF_COOKIE_AGE = (
        50 * 365 * 86400
    )  # the browser's clock is not turned back
    page = sign_in(new_page(390), live_server.url, "mia@example.org")
    page.goto(f"{live_server.url}/me/connections/")
    oura = page.get_by_role("region", name="Oura")
    oura.get_by_role("button", name="Connect").click()
    expect(oura).to_contain_text("Syncing")
    sync_connections()
    expect(oura).to_contain_text("Newest data: 4")
