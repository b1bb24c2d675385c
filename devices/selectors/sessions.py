"""A member's workouts, each once and on the date whose Day counts it."""

from datetime import date, timedelta

from accounts.kinds import Kind
from accounts.models import Member
from devices.merging.first_clocks import on_first_clocks
from devices.merging.offers import Offers, Origin, Priority
from devices.merging.versions import timeline
from devices.merging.waking import WakingDays
from devices.merging.workouts import Session, sessions_by_day
from devices.models import Ledger
from devices.records import WORKOUT, Record
from devices.selectors import Span, counted_events, rows_of
from devices.sources import OWN

MARGIN = timedelta(days=2)


def sessions_of(member: Member, span: Span) -> dict[date, list[Session]]:
    """In date order, without the days that the member has left out."""
    first, last = span
    wider = (first - MARGIN, last + MARGIN)
    events = counted_events(member).filter(date__range=wider, key__startswith=WORKOUT)
    rows = events.order_by("batch__position", "pk").values_list("source", "key", "date", "data")
    if not (workouts := timeline(on_first_clocks(Record(*row) for row in rows)).workouts):
        return {}
    order = Ledger.objects.filter(member=member).values_list("source_order", flat=True).first() or {}
    priority = Priority({Kind[name]: sources for name, sources in order.items()})
    days = {row.date: {Origin(OWN, ""): row.values} for row in rows_of(member.days.filter(date__range=wider))}
    found = sessions_by_day(workouts, priority, WakingDays({}, Offers(priority, days)))
    left_out = set(member.exclusions.values_list("date", flat=True))
    return {day: found[day] for day in sorted(found) if first <= day <= last and day not in left_out}
