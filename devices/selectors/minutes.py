"""A member's steps minute by minute, with each minute counted once however many devices saw it."""

from collections.abc import Collection
from datetime import date, timedelta
from typing import Any

import numpy as np
from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import read
from devices.daytable import Floats
from devices.merging.minutes import MINUTES, unpack
from devices.selectors import Span, excluded_dates


def minute_steps(member: Member, span: Span) -> Floats:
    """One row for each date of the span, as `steps_on` gives it, and NaN where that gives none."""
    days = [span[0] + timedelta(later) for later in range((span[1] - span[0]).days + 1)]
    found, unknown = steps_on(member, days), np.full(MINUTES, np.nan)
    return np.array([found.get(day, unknown) for day in days]).reshape(-1, MINUTES)


def steps_on(member: Member, days: Collection[date]) -> dict[date, Floats]:
    """The steps in each minute of the local clock. A count over several minutes is spread evenly.

    A date is left out if no device gave timed steps, or the member excluded it. On any other, a zero is
    rest or a device that was off, which no source tells apart.
    """
    left_out = set(excluded_dates(member))
    return {day: unpack(packed) for day, packed in _packed(member, sorted(set(days) - left_out))}


@read
def _packed(member: Member, days: list[date]) -> QuerySet[Any, Any]:
    return member.minutes.filter(date__in=days).values_list("date", "steps")
