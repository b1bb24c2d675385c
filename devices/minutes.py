"""A member's steps minute by minute, with each minute counted once however many devices saw it."""

from collections.abc import Collection
from datetime import date, timedelta

import numpy as np
from django.db.models import QuerySet

from accounts.models import Member
from devices.daytable import Floats
from devices.merging.counts import counts_by_day
from devices.merging.offers import Priority
from devices.merging.versions import timeline
from devices.models import Event, Exclusion, Import, Ledger
from devices.records import SERIES, Point, Record, midnight
from devices.selectors import Span
from devices.services.days import source_order

MINUTES = 1440


def step_series() -> QuerySet[Event]:
    return Event.objects.filter(batch__state=Import.State.DONE, key__startswith=f"{SERIES}|steps ")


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
    excluded = Exclusion.objects.filter(member=member).values("date")
    events = step_series().filter(member=member, date__in=days).exclude(date__in=excluded)
    rows = events.order_by("batch__position", "pk").values_list("source", "key", "date", "data")
    if not (series := timeline(Record(*row) for row in rows).series.get("steps")):
        return {}
    priority = Priority(source_order(Ledger.objects.get(member=member)))
    counts = counts_by_day(series, priority)
    return {day: _spread(counted.points, day) for day, counted in counts if counted.points}


def _spread(points: list[Point], day: date) -> Floats:
    at, seconds, values, offsets = np.array(list(zip(*points, strict=True)), float)
    clock = at + offsets - midnight(day)
    starts = np.clip(clock // 60, 0, MINUTES - 1).astype(int)
    lengths = np.clip(np.ceil((clock + seconds) / 60).astype(int), starts + 1, MINUTES) - starts
    minutes = np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())
    return np.bincount(minutes, np.repeat(values / lengths, lengths), MINUTES).astype(float)
