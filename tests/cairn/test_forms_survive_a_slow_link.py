"""Quick fingers, reloads and lost connections, in a browser whose every answer is late."""

import re

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from accounts.models import User
from accounts.services.invitations import invite
from accounts.services.members import assign_coach
from coaching.caseload.models import Note
from coaching.messages.models import Message
from tests.coaching.notices.conftest import recommend
from tests.practice import PASSWORD
from tests.real_parts import sign_in, slow_link

LATENCY = 300


@pytest.fixture
def open_as(live_server, practice, new_page):
    def open_page(name, path, width=1280):
        page = sign_in(new_page(width), live_server.url, f"{name}@example.org")
        page.goto(live_server.url + path)
        slow_link(page, LATENCY)
        return page

    return open_page


def double_tap(page, name):
    """The browser gives up on the first answer. Playwright's own second click would wait for it."""
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    with page.expect_event("load"):
        page.get_by_role("button", name=name, exact=True).evaluate(
            "button => { setTimeout(() => button.click(), 120); button.click(); }"
        )
    assert len(sent) == 2


def test_a_double_tap_on_join_ends_signed_in(live_server, practice, new_page):
    page = new_page(390)
    page.goto(
        live_server.url + invite(by=practice.lead, role="coach", name="Ada", email="ada@example.org").path
    )
    slow_link(page, LATENCY)
    page.get_by_label("Choose a password").fill(PASSWORD)
    double_tap(page, "Join")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    assert User.objects.get(name="Ada").is_coach


def test_a_half_typed_note_outlives_another_form_and_a_double_tap_stores_one(practice, open_as):
    page = open_as("cleo", f"/members/{practice.member.pk}/")
    note = page.get_by_label("A new note")
    note.fill("Ask about the")
    page.get_by_label("A new goal").fill("Walk")
    page.get_by_label("Remind me of them on").fill("2030-01-01")
    with page.expect_navigation():
        page.get_by_role("button", name="Save", exact=True).click()
    expect(note).to_have_value("Ask about the")
    expect(page.get_by_label("A new goal")).to_have_value("Walk")

    double_tap(page, "Add the note")
    expect(page.get_by_text("Your note is saved.")).to_have_count(1)
    expect(note).to_be_empty()
    assert [note.text for note in Note.objects.all()] == ["Ask about the"]

    with page.expect_navigation():
        page.get_by_role("button", name="Sign out").click()
    assert "Walk" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_note_that_cannot_be_saved_is_never_lost(practice, open_as):
    page = open_as("cleo", f"/members/{practice.member.pk}/")
    note, add = page.get_by_label("A new note"), page.get_by_role("button", name="Add the note")
    note.fill("A long thought")
    address = page.url
    page.context.set_offline(True)
    add.click()
    expect(page.get_by_role("alert")).to_contain_text("did not get through")
    page.context.set_offline(False)

    page.route("**/members/*/", lambda route: route.abort(), times=1)  # online, but Cairn is out of reach
    add.click()
    page.wait_for_function("location.protocol === 'chrome-error:'")
    page.goto(address)
    expect(note).to_have_value("A long thought")

    assign_coach(member=practice.member, coach=None)
    add.click()
    expect(page.locator("#unsent")).to_contain_text("A long thought")


def test_reloading_makes_no_second_token_and_kills_no_link(practice, open_as):
    invite(by=practice.lead, role="coach", name="Ada", email="ada@example.org")
    for name, path, button, label in (
        ("cleo", "/settings/tokens/", "Make a token that reads", "Token"),
        ("lena", "/people/", "New link", "Link"),
    ):
        page = open_as(name, path)
        page.get_by_role("button", name=button).click()
        copied = page.get_by_label(label, exact=True).input_value()
        page.reload()
        expect(page.get_by_label(label, exact=True)).to_have_value(copied)
    assert practice.coach.coach_tokens.count() == 1
    assert (
        "Welcome"
        in page.context.browser.new_context()
        .request.get(page.url.partition("/people/")[0] + copied[copied.index("/join/") :])
        .text()
    )


def test_a_message_whose_answer_is_lost_says_so_and_is_stored_once(practice, open_as):
    page = open_as("mia", f"/me/recommendations/{recommend(practice).pk}/", width=390)
    box, send = page.get_by_label("Write to Cleo about this"), page.get_by_role("button", name="Send")
    box.fill("From Monday")
    page.route("**/messages/", lambda route: (route.fetch(), route.abort()), times=1)
    send.click()
    expect(page.get_by_role("alert")).to_contain_text("did not get through")
    send.click()
    box.press_sequentially(" And")  # while the answer is on its way
    expect(page.locator(".thread .mine")).to_contain_text("From Monday")
    expect(box).to_have_value(re.compile("^ ?And$"))
    assert Message.objects.count() == 1


def test_a_message_sent_after_a_withdrawal_says_so_and_keeps_its_words(practice, open_as):
    sent = recommend(practice)
    page = open_as("mia", f"/me/recommendations/{sent.pk}/", width=390)
    page.get_by_label("Write to Cleo about this").fill("From Monday")
    sent.withdrawn_at = timezone.now()
    sent.save()
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("alert")).to_contain_text("no longer open")
    expect(page.get_by_label("Write to Cleo about this")).to_have_value("From Monday")
