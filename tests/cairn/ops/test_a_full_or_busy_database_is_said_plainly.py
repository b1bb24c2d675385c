import re
import resource
import sqlite3
from contextlib import closing, contextmanager
from datetime import timedelta
from urllib.parse import urlencode

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from cairn.ops import caches
from cairn.privacy.second_factor import reset
from devices.connections.tokens import issue_token
from tests.cairn.privacy.test_a_second_factor_guards_sign_in import code, confirmed, enrol
from tests.practice import PASSWORD, give_days, patterned_days


@pytest.fixture(autouse=True)
def own_transactions(transactional_db):
    yield
    caches._memory.clear()


@contextmanager
def no_room():
    """Every write fails, as the database itself reports a full disk."""
    if connection.vendor == "sqlite":  # no file of this process may grow
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        return

    def refuse(execute, statement, *rest):
        if statement.startswith(("INSERT", "UPDATE", "DELETE")):
            execute("DO $$ BEGIN RAISE disk_full; END $$", None, False, rest[-1])
        return execute(statement, *rest)

    with connection.execute_wrapper(refuse):
        yield


def visitor(user=None):
    client = Client(raise_request_exception=False)
    if user:
        client.force_login(user)
    return client


def test_with_a_full_disk_pages_still_read_and_a_save_says_why_not(practice):
    give_days(practice.member, patterned_days())
    member, coach, pk = visitor(practice.member.user), visitor(practice.coach), practice.member.pk
    bearer = {"Authorization": f"Bearer {issue_token(member=practice.member, scope='read')}"}
    with no_room():
        read = [member.get(reverse(name), follow=True) for name in ("home", "settings", "connections")]
        read += [coach.get(path, follow=True) for path in ("/", "/queue/")]
        read += [coach.get(f"/members/{pk}/"), visitor().get(reverse("api_days", args=[pk]), headers=bearer)]
        saved = member.post(reverse("new_token"))
    assert [answer.status_code for answer in read] == [200] * 7
    assert saved.status_code == 507 and "disk is full" in saved.text


def test_a_locked_database_is_busy_and_not_too_many_tries(practice):
    with connection.cursor() as cursor:
        signing_in = {"login": practice.coach.email, "password": PASSWORD}
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA busy_timeout = 10")
            with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
                other.execute("BEGIN IMMEDIATE")
                answer = visitor().post("/sign-in/", signing_in)
            cursor.execute("PRAGMA busy_timeout = 30000")
            assert answer.status_code == 503 and "Cairn is busy" in answer.text
    assert visitor().post("/sign-in/", signing_in).status_code == 302


def send(client, path, **fields):
    """As a browser does, from the page."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)', client.get(path).text)[1]
    form = urlencode(fields | {"csrfmiddlewaretoken": token})
    return client.post(path, form, content_type="application/x-www-form-urlencoded")


def is_in(client):
    return client.get("/settings/").status_code == 200


def test_people_sign_in_and_out_on_a_full_disk_and_are_guarded_as_ever(practice):
    key, recovery = enrol(confirmed(practice.coach))
    member, coach, guesser, earlier = visitor(), visitor(), visitor(), visitor(practice.lead)
    with no_room():
        send(member, "/sign-in/", login=practice.member.user.email, password=PASSWORD)
        send(coach, "/sign-in/", login=practice.coach.email, password=PASSWORD)
        assert is_in(member) and not is_in(coach)
        assert send(coach, "/sign-in/code/", code=recovery[0]).status_code == 507
        send(coach, "/sign-in/code/", code=(spent := code(key)))
        assert coach.get(f"/members/{practice.member.pk}/").status_code == 200

        send(guesser, "/sign-in/", login=practice.coach.email, password=PASSWORD)
        send(guesser, "/sign-in/code/", code=spent)
        assert not is_in(guesser)
        guesser = visitor()
        for guess in (*range(5), PASSWORD):
            send(guesser, "/sign-in/", login=practice.lead.email, password=guess)
        send(earlier, "/sign-out/")
        assert not is_in(guesser) and not is_in(earlier)
    assert is_in(member) and is_in(coach)
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert not is_in(member)
    reset(user=practice.coach)
    assert not is_in(coach)
