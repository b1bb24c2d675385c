"""Races between threads, each with a database connection of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection

from devices.connections.sync import sync_connections, sync_soon
from tests.devices.connections.phones import ANDROID, IPHONE, Phone, quantities, stages, values
from tests.devices.connections.stand_in import on

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(jobs):
    start = threading.Barrier(len(jobs))

    def run(job):
        try:
            connection.ensure_connection()
            start.wait()
            job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(run, jobs))


@on("oura", "withings")
def test_of_many_workers_one_spends_the_refresh_token(connected, clock):
    def hurried_sync(row):
        sync_soon(row)
        sync_connections()

    for count in range(1, 6):
        clock.shift(timedelta(hours=3))
        at_once([sync_connections, partial(hurried_sync, connected.connection)] * 3)
        assert connected.refreshes == count
        assert connected.connection.state == "on" and not connected.connection.error


def test_pushes_that_arrive_together_all_count(member):
    iphone, android = Phone(member, IPHONE), Phone(member, ANDROID)
    bodies = [stages(("Watch", "Core", f"05 0{hour}:00", f"05 0{hour + 1}:00")) for hour in range(1, 6)]
    bodies += [quantities("step_count", "count", {f"04 09:1{minute}": 10}) for minute in range(4)]
    weighings = [{"weight": [{"time": f"2026-03-0{day}T07:00:00Z", "kilograms": 70}]} for day in (3, 4, 5)]
    at_once([partial(iphone.send, body) for body in bodies] + [partial(android.send, w) for w in weighings])
    assert values(member, "sleep_minutes") == {"2026-03-04": 300}
    assert values(member, "steps") == {"2026-03-04": 40} and len(values(member, "weight_kg")) == 3
