import threading
from contextlib import ExitStack
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.utils import timezone

from coaching.advice.models import Recommendation
from tests.coaching.notices.push_service import PushService


def berlin(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/Berlin"))


def recommend(practice, **fields):
    words = {
        "title": "Wine and your pulse",
        "text": "It runs higher.",
        "action": "Skip the wine.",
        "kinds": 0,
    }
    return Recommendation.objects.create(
        member=practice.member, coach=practice.coach, **{**words, "released_at": timezone.now(), **fields}
    )


@pytest.fixture
def clock():
    """Starts at noon on Wednesday 1 July 2026. Call it with another time in Berlin."""
    with time_machine.travel(berlin("2026-07-01 12:00").timestamp(), tick=False) as traveller:
        yield lambda text: traveller.move_to(berlin(text).timestamp())


@pytest.fixture
def push_service(settings):
    service = PushService()
    settings.PUSH_SERVICES = [service.origin]
    with ExitStack() as stack:
        stack.enter_context(service.server)
        threading.Thread(target=service.server.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(service.server.shutdown)
        yield service
