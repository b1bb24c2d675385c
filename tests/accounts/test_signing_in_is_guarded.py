import re
from datetime import timedelta

import time_machine
from django.test import Client
from django.utils import timezone

from accounts.tasks import send_password_resets
from tests.practice import PASSWORD

NEW = "a short walk downhill"


def signs_in(password, email="mia@example.org"):
    client = Client()
    client.post("/sign-in/", {"login": email, "password": password})
    return "_auth_user_id" in client.session


def ask_for_reset(email="mia@example.org"):
    answer = Client().post("/password/reset/", {"email": email})
    send_password_resets()
    return answer


def test_wrong_passwords_lock_one_login_for_a_while(practice):
    assert signs_in(PASSWORD, "MIA@example.org")
    assert not any(signs_in(f"guess {number}") for number in range(5))
    assert not signs_in(PASSWORD)
    assert signs_in(PASSWORD, "noa@example.org")
    with time_machine.travel(timezone.now() + timedelta(minutes=10)):
        assert signs_in(PASSWORD)


def test_a_password_is_reset_by_an_emailed_link_that_works_once(practice, smtp):
    ask_for_reset()
    (message,) = smtp.to("mia@example.org")
    path = re.search(r"/password/reset/\S+", message.get_content())[0]
    for password in (NEW, "a second try at it"):
        client = Client()
        form = client.get(path, follow=True).request["PATH_INFO"]
        client.post(form, {"password1": password, "password2": password})
    assert signs_in(NEW) and not signs_in(PASSWORD)


def test_asking_for_a_reset_does_not_tell_who_has_a_login(practice, smtp):
    assert ask_for_reset("nobody@example.org").url == ask_for_reset().url
    assert len(smtp.messages) == 1


def test_the_page_never_waits_for_a_reset_email_and_one_outlasts_a_server_that_is_down(practice, smtp):
    Client().post("/password/reset/", {"email": "mia@example.org"})
    assert not smtp.messages
    smtp.stop()
    send_password_resets()
    smtp.start()
    for minutes in (3, 6):
        with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
            send_password_resets()
        assert len(smtp.to("mia@example.org")) == 1


def test_resets_cannot_flood_a_mailbox(practice, mailoutbox):
    assert [ask_for_reset().status_code for _ in range(7)] == [302] * 5 + [429] * 2
    assert len(mailoutbox) == 5


def test_a_panel_that_asks_after_the_session_has_ended_reloads_its_page(db):
    answer = Client().get("/queue/", headers={"HX-Request": "true"})
    assert (answer["HX-Refresh"], answer.content) == ("true", b"")
