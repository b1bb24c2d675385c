"""A lead sees no health data, yet decides whose an imported history is."""

import pytest
import time_machine
from django.test import Client

from accounts.models import Member
from accounts.refusal import Refused
from accounts.services import invitations
from tests.practice import PASSWORD, give_days, login, patterned_days, signed_in

ANSWERS = {"name": "Ada", "password": PASSWORD, "timezone": "Europe/London", "kinds": [1]}
ANSWERS |= {"share_with": "no", "pooling": "no"}


@pytest.fixture
def history(practice):
    member = Member.objects.create(handle="p07", name="p07")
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


def test_a_lead_takes_a_history_only_if_no_other_lead_could_give_it(practice, history):
    other = login("Lars", is_lead=True)
    with pytest.raises(Refused, match="another lead"):
        give(practice, history, "Lena@example.org")
    other.delete()
    signed_in(practice.lead).post(give(practice, history, "Lena@example.org").path, ANSWERS)
    assert "their own address" in signed_in(practice.coach).get("/members/").text


def test_the_lead_is_not_shown_a_link_to_a_history_that_went_by_email(practice, history, smtp):
    asked = {"name": "Ada", "email": "ada@example.org", "role": "member", "history": history.pk}
    assert "/join/" not in signed_in(practice.lead).post("/people/invite/", asked).text
    assert "/join/" in smtp.to("ada@example.org")[0].get_content()


def test_someone_who_starts_afresh_has_no_such_record(practice):
    Client().post(give(practice, None).path, ANSWERS)
    assert not Member.objects.get(name="Ada").claims.exists()
