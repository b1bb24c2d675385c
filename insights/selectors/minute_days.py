"""A member's latest minute steps, as activity2vec reads them."""

from datetime import date, timedelta
from statistics import mode

import numpy as np

from accounts.models import Member
from devices.daytable import Floats
from devices.selectors import latest_date
from devices.selectors.minutes import minute_steps
from insights.methods.routines.days import WornDays, worn_days


def recent_steps(member: Member, days: int) -> tuple[date, Floats] | None:
    """The first date and the steps, up to their latest data. Today is left out, since it is not over."""
    if not (last := latest_date(member)):
        return None
    first = last - timedelta(days - 1)
    steps = minute_steps(member, (first, last))
    return None if np.isnan(steps[:, 0]).all() else (first, steps)


def recent_days(member: Member, days: int) -> WornDays | None:
    steps = recent_steps(member, days)
    return (worn_days(*steps) or None) if steps else None


def on_latest_source(member: Member, days: WornDays) -> WornDays:
    """A new device counts differently, which is no change in the member."""
    rows = member.days.filter(date__gte=days.dates[0].item()).values_list("date", "sources__steps_morning")
    by_date = dict(rows)
    sources = [by_date.get(day) for day in days.dates.tolist()]
    latest = mode(sources[-7:])
    return days.where(np.array([source == latest for source in sources]))
