from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from accounts.models import Invitation, Member, User
from accounts.refusal import Refused
from accounts.services import invitations
from accounts.services.staff import set_roles
from tests.practice import PASSWORD, give_days, login, patterned_days, signed_in

ANSWERS = {"name": "Ada", "password": PASSWORD, "timezone": "Europe/London", "kinds": [1]}
ANSWERS |= {"share_with": "no", "pooling": "no"}


def invite(practice, role="member", email="Ada@Example.org", **more):
    return invitations.invite(by=practice.lead, role=role, name="Ada", email=email, **more)


def test_a_link_makes_one_login_and_then_stops_working(practice):
    sent = invite(practice)
    assert Client().post(sent.path, ANSWERS).url == "/me/about/"
    assert Client().post(sent.path, ANSWERS).status_code == 404
    assert Member.objects.get(name="Ada").user.email == "ada@example.org"
    with pytest.raises(Refused):  # a second tab that had loaded the invitation before it was used
        invitations.accept(invitation=sent.invitation, user=login("Eve"))


@pytest.mark.parametrize(("days", "status"), [(13, 200), (15, 404)])
def test_a_link_lasts_two_weeks(practice, days, status):
    sent = invite(practice)
    with time_machine.travel(timezone.now() + timedelta(days)):
        assert Client().get(sent.path).status_code == status


def test_a_new_link_replaces_the_old_and_a_cancelled_one_is_gone(practice):
    first = invite(practice)
    second = invitations.invite_again(by=practice.lead, invitation=first.invitation)
    assert [Client().get(sent.path).status_code for sent in (first, second)] == [404, 200]
    invitations.cancel(invitation=second.invitation)
    assert Client().get(second.path).status_code == 404
    assert not Member.objects.filter(name="Ada").exists()


def test_the_database_does_not_hold_the_link(practice):
    token = invite(practice).path.split("/")[-2]
    assert token not in str(list(Invitation.objects.values()))


def test_an_existing_login_gains_a_role_only_once_signed_in_to_it(practice):
    user = practice.member.user
    path = invite(practice, "coach", user.email).path
    assert Client().post(path, {"password": "another long password"}).url.startswith("/sign-in/")
    assert signed_in(practice.other_member).post(path).status_code == 404
    assert not User.objects.get(pk=user.pk).is_coach
    signed_in(user).post(path)
    user.refresh_from_db()
    assert user.is_coach and not user.is_lead and user.check_password(PASSWORD)


def test_an_invitation_claims_an_imported_history_for_one_person(practice):
    history = Member.objects.create(handle="p07", name="p07", owner_email="ada@example.org")
    give_days(history, patterned_days(10))
    assert f"?history={history.pk}" in signed_in(practice.lead).get("/people/").text
    sent = invite(practice, history=history)
    with pytest.raises(Refused, match="already someone's"):
        invite(practice, email="eve@example.org", history=history)
    Client().post(sent.path, ANSWERS)
    assert User.objects.get(email="ada@example.org").member.days.count() == 10


def test_cancelling_an_invitation_keeps_the_history_that_it_would_have_claimed(practice):
    history = Member.objects.create(handle="p07", name="p07", owner_email="ada@example.org")
    give_days(history, patterned_days(10))
    invitations.cancel(invitation=invite(practice, history=history).invitation)
    assert Member.objects.get(handle="p07").days.count() == 10


def test_the_last_lead_cannot_step_down(practice):
    with pytest.raises(Refused, match="at least one lead"):
        set_roles(user=practice.lead, is_lead=False, is_coach=True)
    set_roles(user=practice.coach, is_lead=True, is_coach=True)
    set_roles(user=practice.lead, is_lead=False, is_coach=False)
    assert list(User.objects.filter(is_lead=True)) == [practice.coach]


def test_the_link_for_a_first_lead_is_made_only_while_there_is_none(db):
    old, new = invitations.invite_first_lead(), invitations.invite_first_lead()
    assert Client().get(old).status_code == 404
    Client().post(new, {"name": "Lena", "email": "lena@example.org", "password": PASSWORD})
    assert User.objects.get().is_lead and invitations.invite_first_lead() is None


def test_whoever_would_claim_a_history_is_told_so_before_they_join(practice):
    history = Member.objects.create(handle="p07", name="p07", owner_email="ada@example.org")
    give_days(history, patterned_days(10))
    assert "“p07”" in Client().get(invite(practice, history=history).path).text
    assert "already holds" not in Client().get(invite(practice, email="eve@example.org").path).text


def test_a_lead_who_makes_themselves_the_coach_still_needs_the_member_to_agree(practice):
    set_roles(user=practice.lead, is_lead=True, is_coach=True)
    lead, pk = signed_in(practice.lead), practice.member.pk
    lead.post(f"/people/members/{pk}/coach/", {"coach": practice.lead.pk, "ends": practice.coach.pk})
    assert practice.lead.coached.exists() and lead.get(f"/members/{pk}/").status_code == 404


@pytest.mark.parametrize(
    "address",
    [
        "zoe@bücher.example",
        '"a,b"@example.org',
        '"a\\ b"@example.org',
        '"\x01"@example.org',
        "ſ@example.org",
        "a@" + "ü" * 62 + ".example",
        "=?utf-8?q?x?=@example.org",
        "a@[1.2.3.4]",
        "o'neil+x@example.org",
    ],
)
def test_odd_names_and_addresses_add_no_header_and_break_no_page(practice, smtp, address):
    form = {"name": "Zoë <b>\r\nBcc: eve@example.org", "email": address, "role": "coach"}
    page = signed_in(practice.lead).post("/people/invite/", form)
    assert page.status_code == 200 and "<b>" not in page.text
    for message in smtp.messages:
        assert not message["Bcc"] and "Hello Zoë <b> Bcc: eve@example.org," in message.get_content()


def test_a_practice_of_one_is_offered_its_coach_and_told_that_its_links_are_local(db, settings):
    lou = login("Lou", is_lead=True, is_coach=True)
    client, form = signed_in(lou), {"name": "Ada", "role": "member"}
    for path in ("/people/invite/", "/people/invite/many/"):
        assert f'value="{lou.pk}" selected>Lou' in client.get(path).text
    assert "only on this computer" in client.post("/people/invite/", form | {"email": "a@example.org"}).text
    settings.PUBLIC_URL = "https://cairn.example.org"
    assert "this computer" not in client.post("/people/invite/", form | {"email": "b@example.org"}).text
