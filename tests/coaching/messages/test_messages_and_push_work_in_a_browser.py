import json

from playwright.sync_api import expect

from coaching.messages.models import Message
from coaching.messages.selectors.conversations import Side, unread_for_member
from coaching.messages.services import send_message
from coaching.notices.services.deliveries import send_deliveries
from coaching.notices.services.notify import notify
from tests.coaching.notices.conftest import recommend
from tests.real_parts import eventually, sign_in


def test_a_member_reads_and_answers_under_a_recommendation(live_server, practice, new_page):
    sent = recommend(practice)
    send_message(side=Side(practice.member, practice.coach), text="Could this work?", under=sent)
    page = sign_in(new_page(390), live_server.url, "mia@example.org")
    page.goto(f"{live_server.url}/me/recommendations/{sent.pk}/")
    with page.expect_response(f"**/recommendations/{sent.pk}/messages/"):
        page.get_by_label("Write to Cleo about this").scroll_into_view_if_needed()
    assert unread_for_member(practice.member) == 0

    page.get_by_label("Write to Cleo about this").fill("From Monday")
    page.get_by_role("button", name="Send").click()
    expect(page.locator(".thread .mine")).to_contain_text("From Monday")
    expect(page.get_by_label("Write to Cleo about this")).to_be_empty()
    assert Message.objects.get(from_member=True).recommendation == sent


def test_a_coach_turns_push_on_and_the_worker_shows_it(live_server, practice, new_page, push_service):
    page, given = new_page(permissions=["notifications"]), push_service.subscription()
    # A real subscription would go to the browser's vendor, so the browser is handed the stand-in's.
    subscription = json.dumps({"endpoint": given.pop("endpoint"), "keys": given})
    page.add_init_script(
        f"PushManager.prototype.subscribe = async () => ({{ toJSON: () => ({subscription}) }});"
        "PushManager.prototype.getSubscription = async () => null;"
    )
    devtools, workers = page.context.new_cdp_session(page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda event: workers.extend(event["registrations"])
    )
    devtools.send("ServiceWorker.enable")
    sign_in(page, live_server.url, "cleo@example.org").goto(f"{live_server.url}/settings/notifications/")
    page.get_by_role("button", name="Turn on").click()
    expect(page.get_by_text("Push is on for this device.")).to_be_visible()

    notify(user=practice.coach, purpose="warning", path="/members/", key="a")
    send_deliveries()
    push = {"registrationId": workers[-1]["registrationId"], "data": json.dumps(*push_service.shown)}
    shown = "navigator.serviceWorker.ready.then(r => r.getNotifications()).then(all => all.map(n => n.data))"

    def deliver():
        """Chromium can drop a push that comes as the worker starts, or as it is asked what it shows."""
        devtools.send("ServiceWorker.deliverPushMessage", {"origin": live_server.url, **push})
        page.wait_for_timeout(500)
        return page.evaluate(shown)

    assert eventually(deliver) == ["/members/"]

    page.get_by_role("button", name="Turn off").click()
    expect(page.get_by_text("Push is off for this device.")).to_be_visible()
    assert not practice.coach.push_subscriptions.exists()
