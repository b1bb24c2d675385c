"""A lead sees no health data, and so cannot decide whose an imported history is."""

import re

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.models import Invitation, Member
from accounts.refusal import Refused
from accounts.services import invitations
from tests.practice import PASSWORD, give_days, login, patterned_days, signed_in

ANSWERS = {"name": "Ada", "password": PASSWORD, "timezone": "Europe/London", "kinds": [1]}
ANSWERS |= {"share_with": "no", "pooling": "no"}


@pytest.fixture
def history(practice):
    member = Member.objects.create(handle="p07", name="p07", owner_email="ada@example.org")
    give_days(member, patterned_days(10))
    return member


def give(practice, history, email="ada@example.org"):
    return invitations.invite(
        by=practice.lead, role="member", name="Ada", email=email, coach=practice.coach, history=history
    )


@time_machine.travel("2026-07-01 12:00Z")
@pytest.mark.parametrize("shares", [True, False])
def test_the_member_their_coach_and_the_leads_see_who_gave_it(practice, history, shares):
    ada = Client()
    ada.post(give(practice, history).path, ANSWERS | {"share_with": practice.coach.pk if shares else "no"})
    record = "Lena gave the imported history “p07” to ada@example.org on 1 Jul 2026."
    assert record in ada.get("/settings/privacy/").text
    assert record in signed_in(practice.coach).get("/members/").text
    assert record in signed_in(practice.lead).get("/people/").text
    assert record not in signed_in(practice.other_coach).get("/members/").text


def test_the_record_names_the_lead_who_made_the_link_that_was_used(practice, history):
    again = invitations.invite_again(
        by=login("Lars", is_lead=True), invitation=give(practice, history).invitation
    )
    Client().post(again.path, ANSWERS)
    assert history.claims.get().given_by.name == "Lars"


def test_a_lead_can_give_a_history_to_its_owner_and_to_no_address_of_their_own(practice, history):
    lead = signed_in(practice.lead)
    assert 'value="ada@example.org"' in lead.get(f"/people/invite/?history={history.pk}").text
    for email in (practice.lead.email, "lena2@example.org"):
        with pytest.raises(Refused, match="only to ada@"):
            give(practice, history, email)
        assert "only to ada" in lead.post("/people/invite/many/", {"people": f"Ada, {email}, p07"}).text
    assert give(practice, history, "Ada@Example.org")


def test_a_history_with_no_address_waits_for_the_operator_to_name_its_owner(practice, history):
    earlier = give(practice, history)
    Member.objects.update(owner_email="")  # as after an upgrade
    with pytest.raises(Refused, match="set_owner"):
        invitations.invite_again(by=practice.lead, invitation=earlier.invitation)
    call_command("set_owner", "p07", "Ben@example.org")
    assert Client().get(earlier.path).status_code == 404
    Client().post(give(practice, history, "ben@example.org").path, ANSWERS)
    with pytest.raises(CommandError, match="belongs to the login ben@"):
        call_command("set_owner", "p07", "ada@example.org")


def test_a_mail_server_that_is_down_does_not_hand_the_lead_the_link(practice, history, smtp):
    smtp.stop()
    page = signed_in(practice.lead).post("/people/invite/many/", {"people": "Ada, ada@example.org, p07"})
    assert history.invitations.exists() and "/join/" not in page.text


def test_the_lead_is_not_shown_a_link_to_a_history_that_went_by_email(practice, history, smtp):
    asked = {"name": "Ada", "email": "ada@example.org", "role": "member", "history": history.pk}
    assert "/join/" not in signed_in(practice.lead).post("/people/invite/", asked).text
    assert "/join/" in smtp.to("ada@example.org")[0].get_content()


@pytest.mark.parametrize("way", ["one", "many", "again"])
def test_with_no_mail_server_the_operator_gets_the_link_and_the_lead_does_not(
    practice, history, settings, tmp_path, way
):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    lead, asked = signed_in(practice.lead), {"name": "Ada", "email": "ada@example.org", "role": "member"}
    path, fields = "/people/invite/", asked | {"history": history.pk}
    if way == "many":
        path, fields = "/people/invite/many/", {"people": "Ada, ada@example.org, p07"}
    settings.EMAIL_FILE_PATH = tmp_path / "earlier"
    if way == "again":
        path, fields = f"/people/invitations/{give(practice, history).invitation.pk}/", {}
    settings.EMAIL_FILE_PATH = tmp_path / "mail"
    page = lead.post(path, fields).text
    assert "/join/" not in page and "whoever runs the server" in page
    (mail,) = (tmp_path / "mail").iterdir()
    assert "“p07”" in Client().get(re.search(r"/join/[\w-]+/", mail.read_text())[0]).text


def test_a_link_that_a_lead_has_seen_opens_no_history_that_arrives_later(practice):
    sent = give(practice, None)
    assert Client().get(sent.path).status_code == 200
    give_days(sent.invitation.member, patterned_days(10))
    assert Client().post(sent.path, ANSWERS).status_code == 404
    assert "Expired" in signed_in(practice.lead).get("/people/").text
    call_command("set_owner", sent.invitation.member.handle, "ada@example.org")
    again = invitations.invite_again(by=practice.lead, invitation=Invitation.objects.get())
    assert again.is_withheld and Client().post(again.path, ANSWERS).status_code == 302


def test_a_link_from_before_the_upgrade_opens_no_history(practice, history):
    sent = give(practice, history)
    Invitation.objects.update(link_was_shown=Invitation().link_was_shown)  # as the migration fills it
    assert Client().get(sent.path).status_code == 404


def test_someone_who_starts_afresh_has_no_such_record(practice):
    Client().post(give(practice, None).path, ANSWERS)
    assert not Member.objects.get(name="Ada").claims.exists()
