"""Names and addresses change, coaches leave, and members move."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from accounts.models import Member, User
from accounts.selectors import coached_by
from accounts.services.members import archive
from accounts.services.password_resets import send_password_resets
from accounts.services.staff import set_roles
from tests.practice import PASSWORD, signed_in

CHANGE, NEW = "/settings/profile/email/", "mia@new.example"


def signs_in(email, password=PASSWORD):
    client = Client()
    client.post("/sign-in/", {"login": email, "password": password})
    return client if client.get("/settings/").status_code == 200 else None


def link_to(smtp, address):
    return re.search(r"https?://[^/]+(\S+)", smtp.to(address)[-1].get_content())[1]


@pytest.fixture
def asked(practice, smtp):
    """Mia's browser, and the link that she was sent."""
    mia = signs_in("mia@example.org")
    mia.post("/confirm/", {"password": PASSWORD})
    mia.post(CHANGE, {"email": "Mia@New.example"})
    return mia, link_to(smtp, NEW)


def test_a_new_name_reaches_the_coach(practice):
    signed_in(practice.member).post("/settings/profile/", {"name": " Mia  Roth "})
    assert "Mia Roth" in signed_in(practice.coach).get("/members/").text
    assert User.objects.get(email="mia@example.org").name == "Mia Roth"


def test_an_address_changes_only_by_its_link_and_the_old_one_is_told(asked, smtp):
    mia, link = asked
    assert NEW in mia.get(link).text and not signs_in(NEW)
    for _ in range(2):
        assert f"You now sign in as {NEW}" in mia.post(link, {"email": NEW}, follow=True).text
    assert signs_in(NEW) and not signs_in("mia@example.org")
    (told,) = smtp.to("mia@example.org")
    assert NEW in told.get_content()


def test_a_browser_that_was_left_signed_in_must_give_the_password(practice, smtp):
    mia = signs_in("mia@example.org")
    mia.post("/confirm/", {"password": "a guess"})
    assert mia.post(CHANGE, {"email": NEW}).url.startswith("/confirm/")
    assert not smtp.messages


def test_the_link_is_for_one_login_and_one_day(practice, asked):
    mia, link = asked
    assert Client().post(link).url.startswith("/sign-in/")
    assert "does not work" in signed_in(practice.other_member).post(link, {"email": NEW}).text
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert "does not work" in mia.post(link, {"email": NEW}).text
    assert not User.objects.filter(email=NEW).exists()


def test_nobody_takes_the_address_of_another_login(practice, asked):
    mia, link = asked
    User.objects.filter(pk=practice.coach.pk).update(email=NEW)
    assert "already has a login" in mia.post(link).text and signs_in("mia@example.org")


def test_nobody_can_flood_a_mailbox_with_links(asked, smtp):
    for number in range(7):
        asked[0].post(CHANGE, {"email": f"mia{number}@new.example"})
    assert len(smtp.messages) == 5


def test_people_shows_addresses_and_finds_an_archived_member(practice):
    lead = signed_in(practice.lead)
    assert "mia@example.org" in lead.get("/people/").text
    archive(member=practice.member)
    assert "mia@example.org" not in lead.get("/people/").text
    found = lead.get("/people/", {"q": "mia"}).text
    assert "mia@example.org" in found and "Archived on" in found and "Restore" in found


def test_a_former_coachs_login_is_closed_and_reopening_revives_no_session_or_password(practice, smtp):
    lead, fern = signed_in(practice.lead), practice.former_coach
    laptop, path = signs_in(fern.email), f"/people/staff/{fern.pk}/login/"
    set_roles(user=fern, is_lead=False, is_coach=False)
    assert path in lead.get("/people/").text
    assert "Login closed" in lead.post(path, follow=True).text and not signs_in(fern.email)
    lead.post(path, {"reopen": ""})
    assert laptop.get("/settings/").status_code == 302 and not signs_in(fern.email)
    laptop.post("/password/reset/", {"email": fern.email})
    send_password_resets()
    chosen = dict.fromkeys(("password1", "password2"), "another long walk")
    laptop.post(laptop.get(link_to(smtp, fern.email)).url, chosen)
    assert signs_in(fern.email, "another long walk")


def test_no_login_is_closed_that_someone_still_depends_on(practice):
    lead, mia = signed_in(practice.lead), practice.member.user
    assert lead.post(f"/people/staff/{mia.pk}/login/").status_code == 404
    set_roles(user=mia, is_lead=False, is_coach=True)
    for user in (practice.lead, practice.coach, mia):
        assert lead.post(f"/people/staff/{user.pk}/login/").status_code == 409
    assert not User.objects.filter(is_active=False).exists()


def test_assign_asks_before_it_ends_a_members_consent(practice):
    lead, path = signed_in(practice.lead), f"/people/members/{practice.member.pk}/coach/"
    otto = {"coach": practice.other_coach.pk}
    assert lead.post(path, {"coach": practice.coach.pk}).status_code == 302
    assert "Move Mia to Otto?" in lead.post(path, otto).text and coached_by(practice.coach)
    lead.post(path, otto | {"ends": practice.coach.pk})
    assert Member.objects.get(name="Mia").coach == practice.other_coach
    assert lead.post(path, {"coach": ""}).status_code == 302  # there is no consent left to lose
