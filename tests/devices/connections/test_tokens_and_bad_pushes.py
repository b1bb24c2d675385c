import io
import json
import re
from datetime import timedelta

import orjson
import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts.models import Member
from accounts.services.members import archive
from devices.connections.feed import packed
from devices.connections.push import APPS, seconds_to_wait
from devices.connections.tokens import issue_token
from devices.models.connections import Token
from devices.reading.source import Context
from tests.devices.connections.phones import ANDROID, IPHONE, Phone, march, metric, quantities, values
from tests.practice import give_days, join, patterned_days, signed_in
from tests.routes import STRANGER, all_routes

STEPS = quantities("step_count", "count", {"04 00:00": 8000})


def command(*words):
    call_command(*words, stdout=(out := io.StringIO()))
    return out.getvalue().strip()


def bearing(token):
    return Client(headers={"Authorization": f"Bearer {token}"})


def test_a_member_with_no_login_can_push_and_read_by_the_commands_tokens(db):
    member = Member.objects.create(handle="ann", name="Ann")
    push, read = (command("token", "--member", "ann", "--scope", scope) for scope in ("push", "read"))
    assert bearing(push).post(f"/api/v1/push/{IPHONE}", STEPS, "application/json").status_code == 200
    assert "ann,2026-03-04,8000" in command("export_data", "days")
    assert (
        bearing(read).get(f"/api/v1/members/{member.pk}/days/").json()["results"][0]["values"]["steps"]
        == 8000
    )
    assert push not in str(list(Token.objects.values()))
    command("token", "--member", "ann", "--scope", "read", "--revoke")
    assert bearing(read).get("/api/v1/members/").status_code == 401


def test_a_push_token_opens_no_route_and_a_read_token_only_its_members_own(mined):
    mined.approve(mined.finding("rule"))
    routes = [route for route in all_routes(mined) if STRANGER not in route.allowed]

    def opened(member, scope):
        client = bearing(issue_token(member=member, scope=scope))
        return {r.name for r in routes if client.get(reverse(r.name, args=r.args)).status_code == 200}

    assert not opened(mined.member, "push")
    assert opened(mined.member, "read") >= {"api_members", "api_days", "api_recommendations"}
    assert opened(mined.other_member, "read") == {"api_members"}
    advice = bearing(issue_token(member=mined.member, scope="read")).get(
        reverse("api_recommendations", args=[mined.member.pk])
    )
    assert [item["action"] for item in advice.json()["results"]] == ["Read a page.", "Skip the wine."]


def test_the_token_of_a_member_who_coaches_does_not_open_their_members(practice):
    give_days(practice.member, patterned_days(3))
    own = Member.objects.create(handle="cleo", name="Cleo", user=practice.coach)
    client = bearing(issue_token(member=own, scope="read"))
    assert [member["handle"] for member in client.get("/api/v1/members/").json()["results"]] == ["cleo"]
    for path in (f"members/{practice.member.pk}/days/", "findings/"):
        assert client.get(f"/api/v1/{path}").status_code == 404
    assert client.post("/api/v1/findings/1/review/", {}, "application/json").status_code == 403


def test_only_a_live_push_token_can_push(member):
    phone, read = Phone(member, IPHONE), issue_token(member=member, scope="read")
    assert phone.post(STEPS, HTTP_AUTHORIZATION=f"Bearer {read}").status_code == 403
    for header in ("", "Bearer", "Bearer wrong", phone.token):
        assert phone.post(STEPS, HTTP_AUTHORIZATION=header).status_code == 401
    signed_in(member).post(reverse("revoke_token", args=[member.tokens.get(scope="push").pk]))
    assert phone.post(STEPS).status_code == 401 and not member.events.exists()


def test_an_archived_members_phone_is_turned_away(member):
    phone = Phone(member, IPHONE)
    archive(member=member)
    response = phone.post(STEPS)
    assert response.status_code == 403 and "archived" in response.text and not member.events.exists()


def test_a_phone_that_sends_too_much_waits_for_the_next_hour_and_holds_back_nobody_else(member, clock):
    phone, other = Phone(member, IPHONE), Phone(join("Noa", None), IPHONE)
    assert not any(seconds_to_wait(member, 64_000_000) for _ in range(8))
    response = phone.post(STEPS)
    assert response.status_code == 429 and 3500 < int(response["Retry-After"]) <= 3600
    other.send(STEPS)
    clock.shift(timedelta(hours=1))
    phone.send(STEPS)


def test_the_page_shows_a_token_once_and_then_what_arrived(member):
    browser, steps = signed_in(member), "/me/connections/health_auto_export/steps/"
    page, phone = browser.post(steps).text, Phone(member, IPHONE)
    phone.token = re.search(r'value="Bearer (\S+)"', page)[1]
    phone.path = re.search(r'value="http://[^/]+(\S+)" aria-label="Address"', page)[1]
    assert "Waiting for the first push" in page and phone.token not in browser.get(steps).text
    phone.post("Date,Steps")
    assert "Set the app to send JSON" in browser.get("/me/connections/").text
    phone.send(STEPS)
    page = browser.get("/me/connections/").text
    assert "Last heard from just now" in page and "Newest data: 4" in page and "send JSON" not in page
    assert "Connected" in page and "Waiting for the first push" in browser.post(steps).text  # a new phone


@pytest.mark.parametrize(
    ("app", "body", "extra", "status", "cause"),
    [
        (IPHONE, '{"data": {"metr', {}, 400, "cut off or is not JSON"),
        (IPHONE, "[" * 5000, {}, 400, "not JSON"),
        (IPHONE, [], {}, 400, "must be a JSON object"),
        (IPHONE, {"steps": []}, {}, 400, 'no "data"'),
        (IPHONE, {"data": {"metrics": 5}}, {}, 400, '"metrics" must be a list'),
        (
            IPHONE,
            metric("step_count", "count", {"date": march("04 09:00")}),
            {},
            400,
            "lacks the field 'qty'",
        ),
        (IPHONE, metric("step_count", "count", {"date": "noon", "qty": 1}), {}, 400, "cannot be read"),
        (IPHONE, quantities("step_count", "count", {"04 09:00": -5}), {}, 400, "impossible value"),
        (IPHONE, quantities("weight_body_mass", "slug", {"04 09:00": 5}), {}, 400, "unit 'slug'"),
        (IPHONE, STEPS, {"HTTP_AUTOMATION_AGGREGATION": "Weeks"}, 400, "Totals by week"),
        (IPHONE, STEPS, {"HTTP_CONTENT_ENCODING": "gzip"}, 415, "compressed"),
        # The body is shorter than it claims, so reading it would fail the test client.
        (IPHONE, STEPS, {"CONTENT_LENGTH": str(10**9)}, 413, "limit of 64 MB"),
        (ANDROID, STEPS, {}, 400, "not from HC Webhook"),
        (ANDROID, {"steps": [{"count": 1}]}, {}, 400, "lacks the field 'start_time'"),
        ("pager", STEPS, {}, 404, "health-auto-export and hc-webhook"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_push_is_refused_with_its_cause(member, app, body, extra, status, cause):
    response = Phone(member, app).post(body, **extra)
    assert response.status_code == status and cause in response.json()["detail"]
    assert not member.events.exists()


def test_a_long_push_is_read_whole_or_not_at_all(member):
    body = metric("step_count", "count", {"date": march("04 09:01"), "qty": 70})
    text = json.dumps({"data": {"ecg": [{"volts": [0.5] * 100_000}], **body["data"]}})
    phone = Phone(member, IPHONE)
    assert "cut off" in phone.post(text[:-1]).json()["detail"] and not member.events.exists()
    assert phone.post(text).status_code == 200 and values(member, "steps") == {"2026-03-04": 70}


def test_running_out_of_memory_is_not_blamed_on_the_push(member, monkeypatch):
    def loads(text, loads=orjson.loads):  # as orjson 3.13 fails under `ulimit -v`
        if isinstance(text, str):  # from the database
            return loads(text)
        raise orjson.JSONDecodeError("Not enough memory to allocate buffer for parsing", "", 0)

    phone = Phone(member, IPHONE)
    monkeypatch.setattr(orjson, "loads", loads)
    response = phone.post(STEPS)
    assert response.status_code == 503 and "out of memory" in response.json()["detail"]


def test_one_bad_point_is_named_and_the_rest_is_kept(member):
    body = metric("step_count", "count", {"date": march("04 09:01"), "qty": 70}, None)
    assert "step_count, entry 2" in Phone(member, IPHONE).send(body)["remarks"][0]
    assert values(member, "steps") == {"2026-03-04": 70}


def test_a_device_may_have_any_name(member):
    weighing = {
        "time": "2026-03-04T07:00:00Z",
        "kilograms": 70,
        "metadata": {"data_origin": "\0" + "秤" * 300},
    }
    Phone(member, ANDROID).send({"weight": [weighing]})
    assert values(member, "weight_kg") == {"2026-03-04": 70}


TIMES = [march("04 23:00"), march("05 06:00"), "0001-01-01 00:00:00 +0100", "9999-12-31T23:59:59Z"]
ANYTHING = st.sampled_from(
    [*TIMES, None, True, -1, 0, 7, 1e308, "nan", "inf", "", "Core", "4", [], [{}], {}, {"a": 1}]
)
FIELDS = (
    "date qty source startDate endDate value sleepStart sleepEnd core inBed inBedStart inBedEnd start end "
    "duration count start_time end_time session_end_time duration_seconds stages time "
    "bpm avg kilograms calories metadata"
)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(st.sampled_from(FIELDS.split()), ANYTHING, max_size=4), st.sampled_from(["startDate", ""])
)
def test_no_odd_field_makes_a_reader_crash(member, odd, without):
    start, end = TIMES[:2]
    point = dict.fromkeys(
        ["date", "startDate", "sleepStart", "inBedStart", "start", "start_time", "time"], start
    )
    point |= dict.fromkeys(["endDate", "sleepEnd", "inBedEnd", "end", "end_time", "session_end_time"], end)
    point |= dict.fromkeys(
        ["qty", "core", "inBed", "count", "duration_seconds", "bpm", "avg", "kilograms"], 60
    )
    point = {name: value for name, value in (point | {"value": "Core"} | odd).items() if name != without}
    units = {
        "step_count": "count",
        "sleep_analysis": "hr",
        "resting_heart_rate": "count/min",
        "caffeine": "mg",
    }
    metrics = [{"name": name, "units": unit, "data": [point]} for name, unit in units.items()]
    lists = [
        "steps",
        "sleep",
        "exercise",
        "resting_heart_rate",
        "heart_rate_variability",
        "weight",
        "nutrition",
    ]
    body = {"data": {"metrics": metrics, "workouts": [point]}} | {name: [point] for name in lists}
    for app in APPS.values():
        context = Context(member.zone)
        assert packed(app.source, app.read(body, context), context.report) or context.report.skipped
