import resource
import sqlite3
from contextlib import closing, contextmanager

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from devices.connections.tokens import issue_token
from tests.practice import PASSWORD, give_days, patterned_days


@pytest.fixture(autouse=True)
def own_transactions(transactional_db):
    pass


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
    with no_room():
        assert visitor().post("/sign-in/", signing_in).status_code == 507
    assert visitor().post("/sign-in/", signing_in).status_code == 302
