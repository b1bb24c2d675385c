from datetime import UTC, datetime, time, timedelta

import pytest
import time_machine

from tests.coaching.review.desk import desk  # noqa: F401
from tests.practice import LAST_DAY


@pytest.fixture
def clock():
    """Noon on the day after the practice's latest data."""
    with time_machine.travel(datetime.combine(LAST_DAY + timedelta(1), time(12), UTC)) as traveller:
        yield traveller
