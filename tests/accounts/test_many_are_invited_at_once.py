import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts.invitees import read_invitees
from accounts.models import Invitation, Member
from accounts.refusal import Refused
from accounts.tasks import send_invitations
from tests.practice import signed_in


def invite_many(practice, people):
    return signed_in(practice.lead).post(
        "/people/invite/many/", {"people": people, "coach": practice.coach.pk}
    )


@pytest.mark.parametrize(
    "text",
    [
        "Ada O'Neil, ada@example.org",
        "Name\tE-mail\r\n\r\nAda O'Neil\tada@example.org\t\r\n\t\t",
        "Ada\tO'Neil\tada@example.org",
        '"Ada O\'Neil" <ada@example.org>;',
        '"Ada O\'Neil";"ada@example.org"',
    ],
)
def test_a_list_reads_the_same_however_it_was_pasted(text):
    assert [(one.name, one.email, one.history) for one in read_invitees(text)] == [
        ("Ada O'Neil", "ada@example.org", "")
    ]


@given(st.text(alphabet='ab@.,;<>" \t\n', max_size=40))
def test_any_list_is_read_whole_or_refused(text):
    try:
        invitees = read_invitees(text)
    except Refused:
        return
    assert len(invitees) == text.count("@") and all(one.name for one in invitees)


def test_each_person_gets_an_email_and_a_handle_claims_a_history(practice, smtp):
    history = Member.objects.create(handle="p07", name="p07", owner_email="ben@example.org")
    page = invite_many(practice, "Ada, ada@example.org\nBen Okri, ben@example.org, p07")
    assert "2 members are invited" in page.text and not smtp.messages
    send_invitations()
    assert [message["To"] for message in smtp.messages] == ["ada@example.org", "ben@example.org"]
    ben = Invitation.objects.get(email="ben@example.org").member
    assert (ben, ben.coach) == (history, practice.coach)


def opens(text):
    return Client().get(re.search(r"/join/[\w-]+/", text)[0]).status_code == 200


def test_all_are_emailed_once_each_though_the_mail_server_was_down(practice, smtp):
    smtp.stop()
    invite_many(practice, "\n".join(f"Person {number}, p{number}@example.org" for number in range(40)))
    send_invitations()
    assert "Email on its way" in signed_in(practice.lead).get("/people/").text
    smtp.start()
    with time_machine.travel(timezone.now() + timedelta(minutes=3)):
        while Invitation.objects.filter(outbox="waiting").exists():
            send_invitations()
    assert len(smtp.messages) == len({message["To"] for message in smtp.messages}) == 40
    assert opens(smtp.messages[-1].get_content())


def test_the_lead_sees_an_email_that_never_went(practice, smtp):
    smtp.stop()
    invite_many(practice, "Ada, ada@example.org")
    for day in range(10):
        with time_machine.travel(timezone.now() + timedelta(day)):
            send_invitations()
    assert "The email could not be sent" in signed_in(practice.lead).get("/people/").text


def test_the_outbox_kills_no_link_that_the_lead_has_copied_meanwhile(practice, smtp):
    invite_many(practice, "Ada, ada@example.org")
    page = signed_in(practice.lead).post(f"/people/invitations/{Invitation.objects.get().pk}/")
    send_invitations()
    assert opens(page.text) and len(smtp.messages) == 1


def test_with_no_mail_server_the_lead_is_given_the_links(practice):
    assert invite_many(practice, "Ada, ada@example.org\nBen, ben@example.org").text.count("data-copy") == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Ada again, ADA@example.org", "already invited"),
        ("Mia, mia@example.org", "already a member"),
        ("Ben, ben@example.org, nobody", "no member"),
        ("Ben, ben@example.org, mia", "already someone"),
        ("Ben, ben@example", "not an email address"),
        ("ben@example.org, Ben", "needs a name"),
        ("Ben, ben@example.org, Cy, cy@example.org", "exactly one"),
    ],
)
def test_one_bad_line_is_named_and_nobody_is_invited(practice, mailoutbox, line, cause):
    page = invite_many(practice, f"\nAda, ada@example.org\n{line}").text
    assert "Line 3" in page and cause in page and "Ada, ada@example.org" in page
    assert not Invitation.objects.exists() and Member.objects.count() == 2 and not mailoutbox
