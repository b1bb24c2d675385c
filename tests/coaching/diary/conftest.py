import json
from datetime import date, datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest
import time_machine

from coaching.diary.services.log import add_entry
from tests.practice import signed_in

DAY = date(2026, 6, 9)


def at(clock, days=0, day=DAY):
    """A time in Berlin, where the practice's members live, that many days after DAY."""
    return datetime.fromisoformat(f"{day + timedelta(days)} {clock}").replace(
        tzinfo=ZoneInfo("Europe/Berlin")
    )


def log(member, metric, moment, amount):
    add_entry(member=member, uid=uuid4(), metric=metric, at=moment, amount=amount)


def values(member, day=DAY):
    return member.days.filter(date=day).values_list("values", flat=True).first() or {}


def check_in(member, day=DAY, **answers):
    """Submit the form as the page fills it, but for these answers."""
    client, path = signed_in(member), f"/me/check-in/{day}/"
    initial = client.get(path).context["form"].initial
    filled = {name: f"{initial[name]:%H:%M}" for name in ("bedtime", "wake_time")}
    return client.post(path, filled | {"shown": json.dumps(initial["shown"])} | answers)


@pytest.fixture
def clock():
    """It is the morning after DAY."""
    with time_machine.travel(at("07:42", 1).timestamp()) as traveller:
        yield traveller


@pytest.fixture
def mia(practice, clock):
    return practice.member
