from typing import Any

from django.core.cache import cache

from accounts.selectors import coaches
from accounts.sweeps import sweep
from coaching.practice.selectors.loads import BACKLOGS, backlog_of

KEPT_SECONDS = 600  # two sweeps; after that the lead's page counts for itself


def count_backlogs() -> None:
    """How many findings wait for each coach, for the lead's page."""
    counted: dict[int, dict[str, Any]] = {}
    sweep(coaches(), lambda coach: counted.update({coach.pk: backlog_of(coach)}))
    cache.set(BACKLOGS, counted, KEPT_SECONDS)
