"""A member's latest minute steps, as activity2vec reads them."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from statistics import mode

import numpy as np

from accounts.models import Member
from devices.daytable import Floats
from devices.merging.minutes import MINUTES, unpack
from devices.selectors import Span, latest_date
from devices.selectors.minutes import minute_steps
from insights.methods.memo import Memo, digest
from insights.methods.routines.days import WornDays, worn_days

AT_ONCE = 30  # days, whose minutes fit in the processor's cache


def recent_steps(member: Member, days: int) -> tuple[date, Floats] | None:
    """The first date and the steps, up to their latest data. Today is left out, since it is not over."""
    if not (last := latest_date(member)):
        return None
    first = last - timedelta(days - 1)
    steps = minute_steps(member, (first, last))
    return None if np.isnan(steps[:, 0]).all() else (first, steps)


def recent_days(member: Member, days: int, memo: Memo) -> WornDays | None:
    """What `worn_days` makes of `recent_steps`. Only days that are new, or beside one, are worked out."""
    if not (last := latest_date(member)):
        return None
    first = last - timedelta(days - 1)
    packed = packed_steps(member, (first, last))
    # A day's symbols depend on the hours on either side. The first day's follow on from the last day's.
    own = [digest(steps) for steps in packed]
    sides = [digest(own[-1]), *own, b""]
    keys = {at: digest(*sides[at : at + 3]) for at in range(days) if packed[at]}
    fresh: dict[int, bytes] = {}
    new = [at for at, key in keys.items() if key not in memo.known]
    for start in range(0, len(new), AT_ONCE):
        wanted = new[start : start + AT_ONCE]
        near = sorted({min(at + side, days - 1) % days for at in wanted for side in (-1, 0, 1)})
        some = worn_days(first, unpack_days([packed[at] for at in near]))
        fresh |= dict.fromkeys(wanted, b"")  # unless the device was on for long enough
        worn = zip(some.segments.position, some.as_rows(), strict=True)
        fresh |= {near[at]: row for at, row in worn if near[at] in wanted}
    rows = {at: memo.recall(key, partial(fresh.__getitem__, at)) for at, key in keys.items()}
    return WornDays.of_rows(first, {at: row for at, row in rows.items() if row}) or None


def packed_steps(member: Member, span: Span) -> list[bytes]:
    """As they are stored, for each date of the span. Empty for one that has none, or is excluded."""
    counted = member.minutes.filter(date__range=span).exclude(date__in=member.exclusions.values("date"))
    found = {day.toordinal(): steps for day, steps in counted.values_list("date", "steps")}
    return [bytes(found.get(day, b"")) for day in range(span[0].toordinal(), span[1].toordinal() + 1)]


def unpack_days(days: Sequence[bytes]) -> Floats:
    unknown = np.full(MINUTES, np.nan)
    return np.array([unpack(packed) if packed else unknown for packed in days])


def on_latest_source(member: Member, days: WornDays) -> WornDays:
    """A new device counts differently, which is no change in the member."""
    rows = member.days.filter(date__gte=days.dates[0].item()).values_list("date", "sources__steps_morning")
    by_date = dict(rows)
    sources = [by_date.get(day) for day in days.dates.tolist()]
    latest = mode(sources[-7:])
    return days.where(np.array([source == latest for source in sources]))
