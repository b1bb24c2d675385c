from datetime import timedelta

import pytest
import time_machine
from django.core.cache import cache
from django.utils import timezone

from accounts.models import Member
from accounts.services.members import mark_changed
from cairn.nightly import run_nightly
from cairn.ops.clock import mend_times
from cairn.ops.health import PARTS, note_alive
from coaching.notices.models import Delivery, Notice
from coaching.notices.services.deliveries import send_deliveries
from coaching.notices.services.notify import notify
from devices.models import Import
from devices.tasks import read_uploads
from insights.services import mining
from tests.practice import give_days, patterned_days


def unwell(client):
    answer = client.get("/health/")
    states = {part: state for part, state in answer.json().items() if state != "ok"}
    assert answer.status_code == (503 if states else 200)
    return states


def alive_but(*dead):
    for part in set(PARTS) - set(dead):
        note_alive(part)


@pytest.mark.parametrize("dead", ["beat", "worker", "delivery_worker", "bedroom_worker"])
def test_a_part_that_has_been_silent_for_a_minute_is_named(db, client, dead):
    alive_but()
    assert unwell(client) == {}
    with time_machine.travel(timezone.now() + timedelta(seconds=61)):
        alive_but(dead)
        assert unwell(client) == {dead: "silent"}


def test_workers_are_not_blamed_when_nothing_rings_for_them(db, client):
    alive_but("beat", "worker")
    assert unwell(client) == {"beat": "silent", "worker": "unknown"}


def test_a_worker_is_alive_while_it_keeps_renewing_its_hold_on_an_upload(practice, client):
    Import.objects.create(member=practice.member, folder="a")
    alive_but("worker")
    assert unwell(client) == {"worker": "silent"}
    Import.claim(Import.objects.all())
    assert unwell(client) == {}
    with time_machine.travel(timezone.now() + timedelta(seconds=61)):
        alive_but("worker")
        assert unwell(client) == {"worker": "silent"}


def test_a_worker_with_secrets_of_its_own_is_named(db, client, settings):
    note_alive("worker")
    settings.ENCRYPTION_SECRET = "another"
    alive_but("worker")
    assert unwell(client) == {"worker": "other secrets"}


def test_work_that_waits_half_an_hour_beside_a_live_worker_is_named(practice, client):
    give_days(practice.member, patterned_days())
    mining._changed()  # as a worker that then gets no further
    notify(user=practice.coach, purpose="warning", path="/", key="a")
    alive_but()
    assert unwell(client) == {}
    with time_machine.travel(timezone.now() + timedelta(minutes=31)):
        alive_but()
        assert unwell(client) == {"worker": "behind", "delivery_worker": "behind"}
        mining.mine_changed()
        send_deliveries()
        assert unwell(client) == {}


def test_a_sweep_that_fails_is_named_until_it_works(transactional_db, client, monkeypatch):
    from cairn.ops import pulse  # noqa: F401  (it listens to the tasks)

    alive_but()
    with monkeypatch.context() as patch:
        patch.setattr("devices.services.uploads.read_uploads", lambda: 1 / 0)
        read_uploads.apply()
    assert unwell(client) == {"worker": "failing"}
    read_uploads.apply()
    assert unwell(client) == {}


def test_work_goes_on_once_a_clock_that_was_a_week_ahead_is_put_right(practice, client):
    give_days(practice.member, patterned_days())
    with time_machine.travel(timezone.now() + timedelta(days=7)):
        alive_but()
        run_nightly()
        mining.mine_changed()
        notify(user=practice.coach, purpose="warning", path="/", key="a")
        cache.set("limit", 1, 3600)
    assert unwell(client)["beat"] == "silent"
    mark_changed(Member.objects.all())
    alive_but()
    assert unwell(client) == {"worker": "behind"}

    mend_times()
    mining.mine_changed()
    send_deliveries()
    assert unwell(client) == {} and not mining.owed_mining() and not cache.get("limit")
    assert not Delivery.objects.filter(state="waiting")
    with time_machine.travel("2020-01-01"):
        old = notify(user=practice.member.user, purpose="check_in", path="/", key="old")
    run_nightly()
    assert not Notice.objects.filter(pk=old.pk)
