from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np

from accounts.kinds import Kind
from accounts.models import Member
from coaching.goals.safety import FASTEST_LOSS
from devices.daytable import DayTable
from devices.selectors import days_between, latest_with, table_of, units_of
from devices.selectors.charts import Chart, axis, shown
from devices.units import Units
from insights.methods.weight import WEIGHT, Rate, fall_from_peak, trend, weekly_rate, without_strays

YEAR = 365
STEADY = 0.05  # kg a week


@dataclass(frozen=True)
class WeightTrend:
    until: date
    level: str
    rate: str  # a sentence
    chart: Chart
    weekly: Rate | None


def weighings(member: Member, days: int = YEAR, until: date | None = None) -> DayTable:
    """Up to the latest, so that an old export reads like a new one. Today's counts: it will not grow."""
    last = until or latest_with.first(member, (WEIGHT,))
    rows = days_between(member, last - timedelta(days - 1), last, Kind.BODY) if last else []
    return table_of([row for row in rows if WEIGHT in row.values])


def weight_trend(member: Member, days: int = 90, until: date | None = None) -> WeightTrend | None:
    """The caller checks that the viewer may see the member's weight."""
    table, units = weighings(member, days + 60, until), units_of(member)
    if not len(table):
        return None
    kept = without_strays(table.columns[WEIGHT])
    levels = trend(kept)
    if np.isnan(levels).all():
        return None
    last = np.flatnonzero(~np.isnan(levels))[-1]
    chart = {
        "type": "trend",
        "title": "Weight",
        "axis": axis(WEIGHT, units),
        "dates": table.dates[-days:].astype(str).tolist(),
        "values": shown(WEIGHT, table.columns[WEIGHT][-days:], units),
        "smooth": shown(WEIGHT, levels[-days:], units),
    }
    level, rate = units.amount(WEIGHT, levels[last]), weekly_rate(kept)
    return WeightTrend(table.dates[last].item(), level, _rate_text(rate, units), chart, rate)


def weight_change(member: Member) -> dict[str, Any] | None:
    """For the stored summary: the trend now and at its highest in a year, and the weekly rate."""
    table = weighings(member)
    if not len(table) or np.isnan(kept := without_strays(table.columns[WEIGHT])).all():
        return None
    levels, (peak, last), rate = trend(kept), fall_from_peak(kept), weekly_rate(kept)
    return {
        "peak": float(levels[peak]),
        "peak_on": str(table.dates[peak]),
        "level": float(levels[last]),
        "last": str(table.dates[last]),
        "rate": asdict(rate) if rate else None,
    }


def moves(rate: Rate) -> int:
    """1 for up, -1 for down, and 0 for no clear change."""
    return 0 if abs(rate.weekly) < STEADY or rate.low <= 0 <= rate.high else int(np.sign(rate.weekly))


def is_too_fast(rate: Rate | None) -> bool:
    """Noise can make any rate look fast, so even its slowest likely value must be a clear loss."""
    return rate is not None and -rate.weekly >= FASTEST_LOSS + 0.1 and -rate.high > FASTEST_LOSS * 0.75


def _rate_text(rate: Rate | None, units: Units) -> str:
    if not rate:
        return "A weekly rate needs four recent weighings, over two weeks or more."
    if not moves(rate):
        if abs(rate.weekly) >= FASTEST_LOSS / 4:  # then "no change" would belie the trend beside it
            return "The latest weighings are too few or too scattered to give a weekly rate."
        return "No clear change in the latest four weeks."
    size = units.difference(WEIGHT, rate.weekly)
    # Not "in four weeks": the slope is that of the stretch with the most weighings.
    return f"Lately {'down' if rate.weekly < 0 else 'up'} about {size} a week."
