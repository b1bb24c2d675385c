"""Runs inside a practice."""

import time
from statistics import median

from accounts.models import Member
from insights.selectors.bedtime import estimate_bedtime


def slowest_estimate() -> float:
    """Milliseconds of CPU for the latest night of the slowest member."""
    return max(median(_cost(member) for _ in range(9)) for member in Member.objects.all())


def _cost(member: Member) -> float:
    day = member.days.filter(values__has_key="wake_time").latest("date")
    start = time.process_time()
    estimate_bedtime(member, day.date, day.values["wake_time"])
    return 1000 * (time.process_time() - start)
