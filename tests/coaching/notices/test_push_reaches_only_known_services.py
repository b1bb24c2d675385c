import socket
from types import SimpleNamespace

import pytest

from coaching.advice.services.sending import announce
from coaching.notices.channels import NotSent
from coaching.notices.channels.push import is_push_service
from coaching.notices.models import Delivery, PushSubscription
from coaching.notices.services.deliveries import send_deliveries
from coaching.notices.services.notify import notify
from tests.coaching.notices.conftest import recommend
from tests.practice import signed_in

SUBSCRIBE = "/settings/notifications/push/"


def tell(user, purpose="trial"):
    notify(user=user, purpose=purpose, path="/me/", key="a")
    send_deliveries()


def test_a_push_is_encrypted_for_the_browser_and_signed_with_the_key_on_the_page(
    practice, push_service, clock
):
    client, sent = signed_in(practice.member), recommend(practice)
    key = client.get("/settings/notifications/").context["key"]
    for _ in range(2):
        assert client.post(SUBSCRIBE, push_service.subscription()).status_code == 204
    announce(sent)
    send_deliveries()

    (shown,), ((_, headers, _),) = push_service.shown, push_service.requests
    assert shown["path"] == f"/me/recommendations/{sent.pk}/" and "wine" not in str(shown).lower()
    assert key == push_service.practice_key and Delivery.objects.get(channel="push").state == "sent"
    assert int(headers["TTL"]) == 10.5 * 3600  # from noon until the quiet begins


@pytest.mark.parametrize(("changed", "status"), [("signing key", 403), ("browser's secret", 400)])
def test_a_push_made_with_another_key_is_refused(practice, push_service, clock, settings, changed, status):
    push_service.subscribe(practice.member.user)
    if changed == "signing key":
        settings.PUSH_SECRET = "another"
    else:
        push_service.auth = bytes(16)
    tell(practice.member.user)
    delivery = Delivery.objects.get(channel="push")
    assert not push_service.shown and delivery.state == "failed" and str(status) in delivery.error


def test_the_service_cannot_tell_purposes_apart_by_length(practice, push_service, clock):
    push_service.subscribe(practice.member.user)
    for purpose in ("trial", "weekly"):
        tell(practice.member.user, purpose)
    first, second = (len(body) for *_, body in push_service.requests)
    assert first == second


def test_push_waits_for_the_morning_but_a_warning_does_not(practice, push_service, clock):
    push_service.subscribe(practice.member.user, "member")
    push_service.subscribe(practice.coach, "coach")
    clock("2026-07-02 03:00")
    tell(practice.member.user)
    tell(practice.member.user, "check_in")  # would be four hours late
    tell(practice.coach, "warning")
    for moment, paths in (("06:59", ["/coach"]), ("07:00", ["/coach", "/member"])):
        clock(f"2026-07-02 {moment}")
        send_deliveries()
        assert [path for path, *_ in push_service.requests] == paths


@pytest.mark.parametrize(
    ("status", "states"),
    [
        (404, []),
        (410, []),
        (406, ["waiting"]),
        (429, ["waiting"]),
        (503, ["waiting"]),
        (403, ["failed"]),
        (307, ["failed"]),
    ],
)
def test_what_the_service_answers_decides_what_is_kept(practice, push_service, clock, status, states):
    push_service.subscribe(practice.member.user)
    push_service.status = status
    tell(practice.member.user)
    assert [path for path, *_ in push_service.requests] == ["/phone"]  # and no redirect was followed
    assert [delivery.state for delivery in Delivery.objects.filter(channel="push")] == states
    assert PushSubscription.objects.count() == len(states)


def test_a_service_that_never_answers_is_tried_again_later(
    practice, push_service, clock, settings, monkeypatch
):
    monkeypatch.setattr("coaching.notices.channels.push.TIMEOUT", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        push_service.origin = f"http://127.0.0.1:{silent.getsockname()[1]}"
        settings.PUSH_SERVICES = [push_service.origin]
        push_service.subscribe(practice.member.user)
        tell(practice.member.user)
    delivery = Delivery.objects.get(channel="push")
    assert (delivery.state, delivery.error) == ("waiting", "The push service could not be reached.")


@pytest.mark.parametrize(
    ("endpoint", "known"),
    [
        ("https://fcm.googleapis.com/fcm/send/dX-1:APA91b_x", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/gAAAAAB=", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=BQYAAA%2bx%3d", True),
        ("https://web.push.apple.com/QGuQ", True),
        ("http://fcm.googleapis.com/fcm/send/x", False),
        ("https://fcm.googleapis.com:8443/fcm/send/x", False),
        ("https://fcm.googleapis.com.example.invalid/x", False),
        ("https://fcm.googleapis.com@example.invalid/x", False),
        ("https://example.invalid\\@web.push.apple.com/x", False),
        ("https://example.invalid/.push.apple.com/x", False),
        ("https://example.invalid#.push.apple.com/x", False),
        ("https://web.push.apple.com/x\n", False),
        ("https://localhost/x", False),
        ("", False),
    ],
)
def test_an_address_is_judged_by_its_text_alone(endpoint, known):
    assert is_push_service(endpoint) == known


def test_a_service_off_the_list_is_refused_on_subscribing_and_again_on_sending(
    practice, push_service, clock, settings
):
    push_service.subscribe(practice.member.user)
    settings.PUSH_SERVICES = []
    answer = signed_in(practice.member).post(SUBSCRIBE, push_service.subscription("laptop"))
    assert answer.status_code == 400 and "does not know" in answer.json()["detail"]
    tell(practice.member.user)
    assert not push_service.requests and Delivery.objects.get(channel="push").state == "failed"


@pytest.mark.parametrize("bad", [{"p256dh": "B" + "A" * 86}, {"p256dh": "é"}, {"auth": "AAAA"}, {"auth": ""}])
def test_keys_that_cannot_encrypt_are_refused(practice, push_service, bad):
    assert signed_in(practice.member).post(SUBSCRIBE, push_service.subscription() | bad).status_code == 400
    assert not PushSubscription.objects.exists()


def test_a_shared_browser_shows_only_the_notices_of_whoever_subscribed_last(practice, push_service, clock):
    push_service.subscribe(practice.member.user)
    notify(user=practice.member.user, purpose="weekly", path="/me/", key="a")
    push_service.subscribe(practice.other_member.user)
    tell(practice.other_member.user)
    assert [shown["title"] for shown in push_service.shown] == ["Your coach has shared something"]


def test_signing_out_stops_push_on_that_browser_alone_even_from_a_later_session(
    practice, push_service, clock
):
    laptop, user = signed_in(practice.member), practice.member.user
    push_service.subscribe(user, "phone")
    laptop.post(SUBSCRIBE, push_service.subscription("laptop"))
    del laptop.cookies["sessionid"]
    laptop.force_login(user)
    laptop.get("/sign-out/")
    assert user.push_subscriptions.count() == 2
    laptop.post("/sign-out/")
    tell(user)
    assert [path for path, *_ in push_service.requests] == ["/phone"]
    assert "_auth_user_id" not in laptop.session


@pytest.mark.parametrize(("down", "up"), [("email", "push"), ("push", "email")])
def test_a_channel_that_hangs_holds_the_other_up_for_one_timeout_at_most(
    practice, push_service, clock, monkeypatch, down, up
):
    tried = []

    def hang(*args):
        tried.append(down)
        raise NotSent("It could not be reached.")

    seconds = SimpleNamespace(monotonic=lambda: 15 * tried.count(down))
    monkeypatch.setattr("accounts.sweeps.time", seconds)
    monkeypatch.setattr(f"coaching.notices.channels.{down}.send", hang)
    monkeypatch.setattr(f"coaching.notices.channels.{up}.send", lambda *args: tried.append(up))
    push_service.subscribe(practice.member.user)
    for key in "abcd":
        notify(user=practice.member.user, purpose="trial", path="/me/", key=key)
    for sweeps in (1, 2):
        send_deliveries()
        assert (tried.count(up), tried.count(down)) == (4, sweeps)
