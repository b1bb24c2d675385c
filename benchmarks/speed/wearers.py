"""Runs inside a practice: the CPU time of all that workers do for members, with minute steps or without."""

import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from importlib import import_module
from io import BytesIO

import numpy as np
import orjson
import time_machine
from django.utils import timezone

from accounts.models import Member
from benchmarks.population import minute_record
from cairn.demo.simulation import made_up_member
from coaching.caseload.services.summaries import refresh_summaries
from devices.connections.push import APPS, receive_push
from devices.events import Daily
from devices.records import to_record
from devices.services.days import finish_days
from devices.services.imports import begin_import, store
from insights.models import Mined
from insights.services.mining import mine_changed, owed_mining, refit_practice
from insights.services.routines import train_routines

PUSH_EVERY = 5  # minutes


def first_night() -> float:
    """Seconds for each member: mined as their data arrives, and then by the nightly job."""
    _warm_up()
    return _seconds(_work, train_routines, refit_practice, _work) / Member.objects.count()


def later_nights(nights: list[int], with_minutes: bool) -> list[float]:
    """Seconds for each member this many days on: a new day is stored, and then mined by the nightly job."""
    start, spent, random = timezone.now(), [], np.random.default_rng(0)
    members = list(Member.objects.all())
    _warm_up()
    for later in nights:
        with time_machine.travel(start + timedelta(later)):
            day, storing = timezone.localdate() - timedelta(1), 0.0
            for member in members:
                values = made_up_member(int(member.handle[1:]), 7, day, later)[day]
                records = [to_record("spreadsheet", Daily(day, values))]
                if with_minutes:
                    records.append(minute_record(day, random))
                began = time.process_time()
                store(begin_import(member=member, name="day.csv"), records)
                storing += time.process_time() - began
            spent.append((storing + _seconds(_work, train_routines, refit_practice, _work)) / len(members))
    return spent


def day_of_pushes(later: int) -> tuple[int, int, float]:
    """A phone sends steps, and the night while it lasts. Gives the pushes, the minings and their seconds."""
    member, day = Member.objects.get(handle="m0"), timezone.localdate() + timedelta(later)
    midnight, mined, spent = (
        datetime(day.year, day.month, day.day, tzinfo=UTC),
        {Mined.objects.get(member=member).revision},
        0.0,
    )
    minutes = range(PUSH_EVERY, 1440, PUSH_EVERY)
    _warm_up()
    for minute in minutes:
        with time_machine.travel(now := midnight + timedelta(minutes=minute)):
            body = _pushed(day, now, asleep=minute <= 7 * 60)
            receive_push(member=member, app=APPS["hc_webhook"], body=BytesIO(body), headers={})
            spent += _seconds(_work)
            mined.add(Mined.objects.get(member=member).revision)
    return len(minutes), len(mined) - 1, spent


def _pushed(day: date, now: datetime, *, asleep: bool) -> bytes:
    body: dict[str, object] = {"timestamp": now, "app_version": "1.8"}
    if asleep:
        length = now - datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(hours=1)
        body["sleep"] = [{"session_end_time": now, "duration_seconds": length.seconds, "stages": []}]
    else:
        began = now - timedelta(minutes=PUSH_EVERY)
        body["steps"] = [{"count": 20 + now.minute, "start_time": began, "end_time": now}]
    return orjson.dumps(body)


def _warm_up() -> None:
    """A worker imports these once in its life."""
    for module in ("scipy.stats", "scipy.ndimage"):
        import_module(module)


def _work() -> None:
    finish_days()
    refresh_summaries()
    mine_changed()
    while owed_mining().exists():
        mine_changed()


def _seconds(*jobs: Callable[[], object]) -> float:
    began = time.process_time()
    for job in jobs:
        job()
    return time.process_time() - began
