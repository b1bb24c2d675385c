"""From a member's records to one set of values for each date."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby

from accounts.kinds import Kind
from devices.merging.first_clocks import on_first_clocks
from devices.merging.offers import MergedDay, Offers, Priority
from devices.merging.period_tags import with_period
from devices.merging.timed import offer_timed
from devices.merging.versions import dailies, timeline
from devices.metrics import COUNTED
from devices.records import DAILY, Record, values_of

__all__ = ["REACH", "MergedDay", "Span", "merge", "reach_of"]

REACH = 3  # days: a date's values depend only on the records dated this near to it
STRETCH = 128  # days of timed records that are unpacked at once, so that memory stays flat
Span = tuple[date, date]  # both ends included
BEAR_ON_OTHER_DATES = COUNTED | {"bedtime", "wake_time"}  # even as a day's total


def reach_of(record: Record) -> int:
    """How many days away from its date it can change a value."""
    return 0 if record.key.startswith(DAILY) and BEAR_ON_OTHER_DATES.isdisjoint(values_of(record)) else REACH


def merge(
    records: Iterable[Record], *, order: Mapping[Kind, Sequence[str]], span: Span = (date.min, date.max)
) -> dict[date, MergedDay]:
    """`records` come oldest import first. `order` is the member's own order of sources, by kind of data."""
    totals: list[Record] = []
    timed: list[Record] = []
    for record in records:
        (totals if record.key.startswith(DAILY) else timed).append(record)
    timed = list(on_first_clocks(timed))
    offers = Offers(Priority(order), dailies(totals))
    by_date = sorted((record.date, age) for age, record in enumerate(timed))
    dates = {day + timedelta(days=shift) for day, _ in by_date for shift in (-1, 0, 1)}
    reach = timedelta(days=REACH)
    days = {day: offers.merged(day) for day in offers.totals.keys() - dates if span[0] <= day <= span[1]}
    dates = {day for day in dates if span[0] <= day <= span[1]}
    for _, stretch in groupby(sorted(dates), key=lambda day: day.toordinal() // STRETCH):
        wanted = list(stretch)
        first = bisect_left(by_date, (wanted[0] - reach, 0))
        last = bisect_right(by_date, (wanted[-1] + reach, len(timed)))
        ages = sorted(age for _, age in by_date[first:last])
        offers = Offers(offers.priority, offers.totals)
        offer_timed(timeline(timed[age] for age in ages), offers)
        days |= {day: offers.merged(day) for day in wanted}
    return {day: with_period(days[day]) for day in sorted(days) if days[day].values}
