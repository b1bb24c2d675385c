"""A member's workouts, each once and on the date whose Day counts it."""

from datetime import date, timedelta
from typing import Any

from django.db.models import QuerySet

from accounts.kinds import Kind
from accounts.models import Member
from accounts.reads import read_dates
from devices.merging.first_clocks import on_first_clocks
from devices.merging.offers import Offers, Origin, Priority
from devices.merging.versions import timeline
from devices.merging.waking import WakingDays
from devices.merging.workouts import Session, sessions_by_day
from devices.records import WORKOUT, Record
from devices.selectors import Span, counted_events, days_between, excluded_dates, stored_ledger
from devices.sources import OWN

MARGIN = timedelta(days=2)


def sessions_of(member: Member, span: Span) -> dict[date, list[Session]]:
    """In date order, without the days that the member has left out."""
    first, last = span
    wider = (first - MARGIN, last + MARGIN)
    rows = workouts_between(member, *wider)
    if not (workouts := timeline(on_first_clocks(Record(*row) for row in rows)).workouts):
        return {}
    order = ledger.source_order if (ledger := stored_ledger.first(member)) else {}
    priority = Priority({Kind[name]: sources for name, sources in order.items()})
    days = {
        row.date: {Origin(OWN, ""): row.values} for row in days_between(member, *wider, with_excluded=True)
    }
    found = sessions_by_day(workouts, priority, WakingDays({}, Offers(priority, days)))
    left_out = set(excluded_dates(member))
    return {day: found[day] for day in sorted(found) if first <= day <= last and day not in left_out}


@read_dates
def workouts_between(member: Member, first: date, last: date) -> QuerySet[Any, Any]:
    events = counted_events(member).filter(date__range=(first, last), key__startswith=WORKOUT)
    return events.order_by("batch__position", "pk").values_list("source", "key", "date", "data")
