from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from cairn.ops.health import PARTS, note_alive
from devices.models import Import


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
