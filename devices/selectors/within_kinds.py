"""Days and events that hold some kinds of data, found by the database so that they can be paged."""

import re
from collections.abc import Set
from datetime import timedelta

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member
from devices.events import MEAL
from devices.metrics import CYCLE_TAG, METRICS, TAG_PREFIX, is_tag, metric
from devices.models import Day, Event
from devices.own_measures import own_measures
from devices.records import DAILY, SERIES, SLEEP, WORKOUT
from devices.selectors import counted_days, counted_events


class Shown:
    """The metrics that one viewer gets."""

    def __init__(self, kinds: Kind, hidden: Set[str]) -> None:
        self.kinds, self.whole = kinds, kinds == EVERYTHING and not hidden
        self.names = {name for name in (*METRICS, *own_measures()) if metric(name).needs in kinds} - hidden
        if Kind.HABITS in kinds:
            self.names.add(MEAL)

    def __contains__(self, name: str) -> bool:
        return metric(name).needs in self.kinds if is_tag(name) else name in self.names

    def found_in(self, lookup: str, before: str, after: str) -> Q:
        """Text that holds a shown name between these two marks."""
        needles = [f"{before}{name}{after}" for name in sorted(self.names)]
        found = Q(*((lookup, needle) for needle in needles), pk__in=[], _connector=Q.OR)
        tags = {Kind.HABITS: f"(?!{CYCLE_TAG})", Kind.CYCLE: CYCLE_TAG}
        field, start = lookup.partition("__")[0], re.escape(before + TAG_PREFIX)
        for kind in self.kinds & (Kind.HABITS | Kind.CYCLE):
            found |= Q((f"{field}__regex", start + tags[kind]))
        return found


def days_within(member: Member, shown: Shown) -> QuerySet[Day]:
    days = counted_days(member)
    if shown.whole:
        return days
    return days.alias(text=Cast("values", TextField())).filter(shown.found_in("text__contains", '"', '"'))


def events_within(member: Member, shown: Shown) -> QuerySet[Event]:
    """Those that count. An excluded day takes the next date's too, since its night may start on that."""
    excluded = set(member.exclusions.values_list("date", flat=True))
    events = counted_events(member).exclude(date__in=excluded | {day + timedelta(1) for day in excluded})
    if shown.whole:
        return events
    wanted = shown.found_in("key__startswith", f"{SERIES}|", " ")
    wanted |= Q(key__startswith=DAILY) & shown.found_in("data__contains", '"', '"')
    for type, kind in ((SLEEP, Kind.SLEEP), (WORKOUT, Kind.ACTIVITY)):
        if kind in shown.kinds:
            wanted |= Q(key__startswith=type)
    return events.filter(wanted)
