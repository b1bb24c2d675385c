import io
import re
from datetime import timedelta

import pytest
from allauth.mfa.models import Authenticator
from django.core import mail
from django.core.management import CommandError, call_command
from django.db import transaction
from django.test import Client
from django.urls import reverse

from accounts.api.limits import PerPerson
from accounts.models import Member, Policy, User
from accounts.services.members import archive, assign_coach, set_consent
from accounts.tasks import send_password_resets
from devices.models.connections import CoachToken
from tests.cairn.api.app import App, as_coach, as_member
from tests.practice import PASSWORD, give_days, patterned_days, signed_in
from tests.routes import COACH, COACHES, MEMBER, STRANGER, all_routes


@pytest.fixture
def routes(mined):
    mined.approve(mined.finding("rule"))
    listed = (route for route in all_routes(mined) if STRANGER not in route.allowed)
    return [route for route in listed if route.name != "api_push"]


def opened(app, routes, methods=("get", "post", "put", "patch", "delete")):
    def lets_in(route, method):
        with transaction.atomic():
            path = reverse(route.name, args=route.args)
            body = () if method == "get" else (route.post, "application/json")
            answer = getattr(app.client, method)(path, *body)
            transaction.set_rollback(True)
        assert answer.status_code != 429
        return answer.status_code not in (302, 401, 403, 404, 405)

    in_api = (route for route in routes if route.name.startswith("api_"))
    pages = (route for route in routes if not route.name.startswith("api_"))
    found = {route.name for route in in_api if any(lets_in(route, method) for method in methods)}
    return found | {route.name for route in pages if lets_in(route, "get")}


def api_routes(routes, test):
    return {route.name for route in routes if route.name.startswith("api_") and test(route.allowed)}


def test_a_write_token_opens_what_its_owners_session_does_in_the_api_and_no_page(
    mined, routes, phone, script
):
    assert opened(phone, routes) == api_routes(routes, lambda allowed: MEMBER in allowed)
    assert opened(script, routes) == api_routes(routes, lambda allowed: COACH in allowed)
    assert opened(as_member(mined.other_member), routes) == {"api_members"}


def test_a_read_token_changes_nothing(mined, routes):
    for app in (as_member(mined.member, "read"), as_coach(mined.coach, "read")):
        assert app.get("members/").status_code == 200
        assert not opened(app, routes, ("post", "put", "patch", "delete"))


@pytest.mark.parametrize(
    "end",
    [
        lambda p: set_consent(member=p.member, coach=None, kinds=0, pooling=False, coach_may_upload=False),
        lambda p: assign_coach(member=p.member, coach=p.other_coach),
        lambda p: archive(member=p.member),
    ],
    ids=["consent", "assignment", "membership"],
)
def test_a_coachs_token_loses_a_member_at_once(mined, routes, script, end):
    lists = ("members/", "findings/", "reviews/")
    assert all(script.all(path) for path in lists)
    end(mined)
    assert not any(script.all(path) for path in lists)
    assert opened(script, routes) == api_routes(routes, lambda allowed: allowed >= COACHES)


@pytest.mark.parametrize("change", [{"is_coach": False}, {"is_active": False}])
def test_a_coachs_token_ends_with_their_role(practice, script, change):
    User.objects.filter(pk=practice.coach.pk).update(**change)
    assert script.get("members/").status_code == 401


def test_a_coachs_token_waits_for_a_second_factor_that_the_lead_requires(script, phone):
    Policy.objects.create(staff_need_two_factor=True)
    assert "two-factor" in script.get("members/").json()["detail"]
    assert phone.get("members/").status_code == 200


def test_a_coachs_token_does_not_open_their_own_data_as_a_member(practice, script):
    own = Member.objects.create(handle="cleo", name="Cleo", user=practice.coach)
    batch = give_days(own, patterned_days(3))
    assert [member["handle"] for member in script.all("members/")] == ["mia"]
    for path in (f"members/{own.pk}/days/", f"members/{own.pk}/plan/", f"uploads/{batch.pk}/"):
        assert script.get(path).status_code == 404


def test_what_is_missing_or_mistyped_is_answered_like_what_is_someone_elses(practice, script):
    for member in (practice.other_member.pk, 999_999, "mia"):
        answer = script.get(f"members/{member}/days/")
        assert (answer.status_code, answer.json()) == (404, {"detail": "Not found."})
    assert "<html" in signed_in(practice.coach).get("/nowhere/").text


def test_a_coach_makes_and_revokes_a_token_on_their_page(practice):
    browser = signed_in(practice.coach)
    assert reverse("coach_tokens") in browser.get(reverse("settings")).text
    secret = re.search(r"cairn_[\w-]{43}", browser.post(reverse("coach_tokens"), {"write": ""}).text)[0]
    assert secret not in browser.get(reverse("coach_tokens")).text + str(list(CoachToken.objects.values()))
    assert App(secret).post("findings/1/review/").status_code == 404
    browser.post(reverse("revoke_coach_token", args=[CoachToken.objects.get().pk]))
    assert App(secret).get("members/").status_code == 401


@pytest.mark.parametrize(("button", "status"), [({}, 403), ({"write": ""}, 200)])
def test_a_member_chooses_whether_their_token_writes(practice, button, status):
    page = signed_in(practice.member).post(reverse("new_token"), button).text
    app = App(re.search(r"cairn_[\w-]{43}", page)[0], practice.member)
    assert app.send("delete", "~/plan/skips/").status_code == status


def test_the_command_makes_and_revokes_a_coachs_token(practice):
    def token(*words):
        call_command("token", "--coach", *words, stdout=(out := io.StringIO()))
        return out.getvalue().strip()

    app = App(token("Cleo@example.org", "--scope", "read"))
    assert [member["name"] for member in app.all("members/")] == ["Mia"]
    assert token("cleo@example.org", "--scope", "read", "--revoke") == "Tokens revoked: 1"
    assert app.get("members/").status_code == 401
    for email, scope, cause in (("lena", "read", "No active coach"), ("cleo", "push", "read or write")):
        with pytest.raises(CommandError, match=cause):
            token(f"{email}@example.org", "--scope", scope)


def test_one_persons_tokens_share_an_allowance_that_holds_back_nobody_else(
    practice, phone, script, clock, monkeypatch
):
    monkeypatch.setattr(PerPerson, "rate", "3/minute")
    assert [phone.get("members/").status_code for _ in range(4)] == [200, 200, 200, 429]
    refused = as_member(practice.member).get("members/")
    assert refused.status_code == 429 and 0 < int(refused["Retry-After"]) <= 60
    assert script.get("members/").status_code == 200
    clock.shift(timedelta(seconds=61))
    assert phone.get("members/").status_code == 200


NEW_PASSWORD = dict.fromkeys(("password1", "password2"), "another long phrase")


def change_password(user):
    signed_in(user).post(reverse("account_change_password"), {"oldpassword": PASSWORD} | NEW_PASSWORD)


def reset_password(user):
    (visitor := Client()).post(reverse("account_reset_password"), {"email": user.email})
    send_password_resets()
    link = re.search(r"/password/reset/\S+", mail.outbox[-1].body)[0]
    visitor.post(visitor.get(link).url, NEW_PASSWORD)
    assert visitor.get("/settings/").status_code == 302  # a reset signs nobody in, so it skips no factor


def reset_two_factor(user):
    Authenticator.objects.create(user=user, type=Authenticator.Type.TOTP, data={})
    call_command("reset_two_factor", user.email, stdout=io.StringIO())


@pytest.mark.parametrize("recover", [change_password, reset_password, reset_two_factor])
def test_taking_a_login_back_revokes_its_tokens_but_pushes_go_on(practice, phone, script, recover):
    as_member(practice.member, "push")
    recover(practice.member.user)
    assert [app.get("members/").status_code for app in (phone, script)] == [401, 200]
    assert [token.scope for token in practice.member.tokens.all()] == ["push"]
    recover(practice.coach)
    assert script.get("members/").status_code == 401
