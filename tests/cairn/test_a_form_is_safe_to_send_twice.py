"""The same form from the same page, as a browser sends it, with the CSRF check on."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlencode

import pytest
import time_machine
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member
from accounts.services.invitations import invite
from cairn.models import SentForm
from cairn.privacy.erasure import erase
from cairn.privacy.sessions import end_sessions
from cairn.sent_forms import prune_sent_forms
from coaching.caseload.models import Note
from coaching.trials.services.experiments import propose
from devices.selectors import sources_by_kind
from insights.catalogue.levers import LEVERS_BY_KEY
from tests.practice import LAST_DAY, PASSWORD, give_days, share

TOKENS = "/settings/tokens/"


class Page:
    def __init__(self, path, user=None):
        self.browser, self.path = Client(enforce_csrf_checks=True, raise_request_exception=False), path
        if user:
            self.browser.force_login(user)
        self.load()

    def load(self):
        self.token = re.search(r'csrfmiddlewaretoken" value="(\w+)', self.browser.get(self.path).text)[1]

    def send(self, to=None, **fields):
        body = urlencode({"csrfmiddlewaretoken": self.token, **fields})
        return self.browser.post(to or self.path, body, content_type="application/x-www-form-urlencoded")


def secret_in(response):
    return re.search(r"cairn_[\w-]{43}", response.text)[0]


def test_a_repeat_is_done_once_but_new_words_or_a_new_page_are_a_new_form(practice):
    page = Page(f"/members/{practice.member.pk}/", practice.coach)
    assert [page.send(note="", text="Tired.").status_code for _ in range(2)] == [302, 302]
    page.send(note="", text="Better.")
    page.send(note="", text="Tired.")
    page.load()
    page.send(note="", text="Tired.")
    assert [note.text for note in Note.objects.order_by("pk")] == ["Tired.", "Better.", "Tired.", "Tired."]


def test_repeats_that_arrive_together_all_get_the_one_answer(transactional_db, practice):
    page = Page(TOKENS, practice.coach)

    def send(_):
        twin = copy(page)
        twin.browser = Client(enforce_csrf_checks=True)
        twin.browser.cookies = deepcopy(page.browser.cookies)
        try:
            return secret_in(twin.send())
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(send, range(4)))) == practice.coach.coach_tokens.count() == 1


@pytest.mark.parametrize("first_answer_arrived", [False, True])
def test_joining_twice_ends_signed_in(practice, first_answer_arrived):
    page = Page(invite(by=practice.lead, role="coach", name="Ada", email="ada@example.org").path)
    cookies, answers = deepcopy(page.browser.cookies), {"name": "Ada", "password": PASSWORD}
    assert page.send(**answers).status_code == 302
    if not first_answer_arrived:
        page.browser.cookies = cookies
    assert page.send(**answers).status_code == 302
    assert page.browser.get("/queue/").status_code == 200
    assert page.browser.cookies["sessionid"]["httponly"]


def test_a_reload_shows_the_same_token_for_a_while_and_never_makes_another(practice):
    page = Page(TOKENS, practice.coach)
    secret = secret_in(page.send())
    assert secret_in(page.send()) == secret
    for later in (timedelta(minutes=3), timedelta(days=2)):
        with time_machine.travel(timezone.now() + later):
            prune_sent_forms()
            late = page.send().text
        assert "already sent" in late and secret not in late
    assert practice.coach.coach_tokens.count() == 1 and not SentForm.objects.get().answer


def test_an_answer_is_not_stored_in_the_clear_nor_shown_after_signing_out(practice):
    page = Page(TOKENS, practice.coach)
    secret = secret_in(page.send())
    stored = str(list(SentForm.objects.values()))
    assert secret not in stored and page.token not in stored
    page.send("/sign-out/")
    assert "already sent" in page.send().text


def test_a_form_that_failed_can_be_sent_again(practice):
    page = Page(f"/members/{practice.member.pk}/", practice.coach)
    Member.objects.filter(pk=practice.member.pk).update(coach=None)
    assert page.send(note="", text="Tired.").status_code == 404
    Member.objects.filter(pk=practice.member.pk).update(coach=practice.coach)
    assert page.send(note="", text="Tired.").status_code == 302 and Note.objects.count() == 1


@pytest.mark.parametrize("erased", [True, False])
def test_a_write_that_an_erasure_overtakes_is_refused_and_any_other_fault_is_not_hidden(
    transactional_db, practice, erased
):
    page, overtaken = Page(f"/members/{practice.member.pk}/", practice.coach), []
    cache.clear()

    def overtake(execute, sql, *rest):
        if sql.startswith('INSERT INTO "coaching_note"') and not overtaken:
            overtaken.append(True)
            erase(member=practice.member) if erased else practice.member.delete()
        return execute(sql, *rest)

    with connection.execute_wrapper(overtake):
        answer = page.send(note="", text="Tired.")
    cache.clear()
    assert answer.status_code == (409 if erased else 500) and not Note.objects.exists()


def test_a_fault_just_after_an_erasure_is_not_taken_for_a_race(transactional_db, practice):
    page = Page(TOKENS, practice.coach)
    erase(member=practice.member)

    def fail(execute, sql, *rest):
        if sql.startswith("INSERT") and "token" in sql.partition("(")[0]:
            raise ValueError
        return execute(sql, *rest)

    with connection.execute_wrapper(fail):
        assert page.send().status_code == 500
    cache.clear()


def test_a_form_that_was_sent_on_to_sign_in_does_not_count_as_done(practice):
    page = Page(f"/members/{practice.member.pk}/", practice.coach)
    end_sessions(practice.coach)
    assert "sign-in" in page.send(note="", text="Tired.").url
    page.browser.force_login(practice.coach)
    assert page.send(note="", text="Tired.").status_code == 302 and Note.objects.count() == 1


@pytest.mark.parametrize("ending", ["consent", "session"])
def test_a_reload_shows_no_page_whose_reader_has_lost_sight_since(practice, ending):
    give_days(practice.member, {LAST_DAY: {"steps": 23457}})
    page = Page(f"/members/{practice.member.pk}/", practice.coach)
    assert all("23,457" in page.send(note="", text="").text for _ in range(2))
    share(practice.member, kinds=Kind.SLEEP) if ending == "consent" else end_sessions(practice.coach)
    assert "23,457" not in page.send(note="", text="").text


def test_a_form_that_signed_someone_in_does_so_again_only_for_a_moment(practice):
    page = Page(invite(by=practice.lead, role="coach", name="Ada", email="ada@example.org").path)
    cookies = deepcopy(page.browser.cookies)
    page.send(name="Ada", password=PASSWORD)
    page.browser.cookies = cookies
    with time_machine.travel(timezone.now() + timedelta(minutes=3)):
        assert "sessionid" not in page.send(name="Ada", password=PASSWORD).cookies


def test_a_double_tap_on_i_agree_starts_the_experiment_and_reports_no_failure(mined):
    lever = LEVERS_BY_KEY["steps"]
    made = propose(member=mined.member, coach=mined.coach, lever=lever, outcome="sleep_minutes", days=28)
    page = Page(reverse("experiment", args=[made.pk]), mined.member.user)
    assert [page.send(do="agree").status_code for _ in range(2)] == [302, 302]
    assert mined.member.experiments.get().state == "running"


def test_a_double_tap_on_move_up_moves_one_place(practice):
    for source in ("fitbit", "oura", "spreadsheet"):
        give_days(practice.member, {LAST_DAY: {"steps": 9000}}, source)
    first, second, third = sources_by_kind(practice.member)[Kind.ACTIVITY]
    page = Page(reverse("sources"), practice.member.user)
    assert [page.send(kind="ACTIVITY", **{"raise": third}).status_code for _ in range(2)] == [302, 302]
    assert sources_by_kind(Member.objects.get(pk=practice.member.pk))[Kind.ACTIVITY] == [first, third, second]


def test_a_double_tap_stores_one_correction(practice):
    page = Page(reverse("day", args=[practice.member.pk, LAST_DAY]), practice.member.user)
    assert [page.send(steps="9000", **{"shown-steps": ""}).status_code for _ in range(2)] == [302, 302]
    assert practice.member.imports.count() == 1


def test_files_that_one_page_sends_twice_are_imported_once(practice, settings):
    page = Page(reverse("upload", args=[practice.member.pk]), practice.member.user)

    def upload(steps):
        file = SimpleUploadedFile("days.csv", f"date,steps\n2026-06-01,{steps}\n".encode())
        return page.browser.post(page.path, {"csrfmiddlewaretoken": page.token, "files": file}).url

    waiting = set(Path(settings.UPLOAD_DIR).iterdir())
    first = upload(9000)
    assert upload(9000) == first and len(set(Path(settings.UPLOAD_DIR).iterdir()) - waiting) <= 1
    assert upload(9001) != first
    page.load()
    assert upload(9000) != first and practice.member.imports.count() == 3
