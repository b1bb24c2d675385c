"""A member's days against their own usual ranges."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from accounts.kinds import Kind
from accounts.models import Member
from coaching.goals.leading import leading
from coaching.goals.levels import WEEKLY, days_lacking
from coaching.today.selectors.my_week import days_of_yes, week_figure
from coaching.weight.selectors import weight_trend
from devices.daytable import DayTable
from devices.metrics import NIGHT_SHIFT, is_yes_no
from devices.selectors import recent_table, units_of
from devices.selectors.charts import Chart, axis, luteal_days, shown
from devices.units import Units
from insights.methods.normal_range import BASELINE_DAYS, normal_ranges
from insights.methods.weight import WEIGHT

FEWEST_DAYS = 90  # are read, so that a cycle's swing gives each page the same usual range
# In the order shown. Of the names in one group, only the first that the member has is shown.
TRENDED = (
    ("sleep_minutes", "in_bed_minutes"),
    ("hrv_ms",),
    ("resting_hr",),
    ("steps",),
    ("bedtime",),
    ("sleep_latency_minutes",),
    ("sleep_efficiency_pct",),
    ("sleep_quality_pct",),
    ("stress",),
    ("mood",),
    ("weight_kg",),
    ("exercise_minutes",),
    ("energy",),
    ("night_rating",),
)


@dataclass(frozen=True)
class Trend:
    label: str
    until: date
    week: str  # the figure of the latest seven days, or nothing if it was not recorded in them
    normal: str  # the range when that week began, or nothing while there are too few days
    chart: Chart
    course: str = ""  # in place of a day's range, for weight's trend and a week's total


def trends(member: Member, kinds: Kind, days: int) -> list[Trend]:
    table = recent_table(member, kinds=kinds, days=max(days, FEWEST_DAYS) + BASELINE_DAYS)
    present = {name for name, values in table.columns.items() if not np.isnan(values[-days:]).all()}
    usual = [name for group in TRENDED if (name := next((n for n in group if n in present), None))]
    found = [_trend_of(member, table, name, days) for name in leading(member, kinds, usual, present)]
    return sorted(found, key=lambda trend: not trend.week)  # what they have stopped recording comes last


def range_text(name: str, low: float, high: float, units: Units) -> str:
    """'52 to 57 bpm', but '6 h 30 min to 8 h'."""
    first, last = units.amount(name, low), units.amount(name, high)
    return f"{first.partition(' ')[0] if axis(name, units)['kind'] == 'number' else first} to {last}"


def _trend_of(member: Member, table: DayTable, name: str, days: int) -> Trend:
    if name == "bedtime" and np.any(at_work := table.columns.get(NIGHT_SHIFT, 0) == 1):
        # One range for sleep by night and by day would hold every hour.
        at_home = replace(
            table, columns=table.columns | {name: np.where(at_work, np.nan, table.columns[name])}
        )
        return replace(_trend(at_home, name, days, units_of(member)), label="Bedtime, without night shifts")
    trend = _trend(table, name, days, units_of(member))
    if name == WEIGHT and (weight := weight_trend(member, days)):
        week = weight.level if trend.week else ""
        return replace(
            trend, label="Weight trend", week=week, normal="", chart=weight.chart, course=weight.rate
        )
    if name in WEEKLY and trend.week:
        earlier = week_figure(name, table, slice(-14, -7), units_of(member)) or "Nothing recorded"
        total = trend.week if days_lacking(name, table, slice(-7, None)) else f"{trend.week} in all"
        return replace(trend, week=total, normal="", course=f"{earlier} the week before.")
    return trend


def _trend(table: DayTable, name: str, days: int, units: Units) -> Trend:
    values, ranges = table.columns[name][-days:], normal_ranges(table, name)[-days:]
    yes_no = is_yes_no(name)
    if yes_no or name in WEEKLY:  # a band from none to some would say nothing
        ranges = np.full_like(ranges, np.nan)
    low, _, high = ranges[-7:][0]
    chart = {
        "type": "trend",
        "title": units.label(name),
        "axis": axis(name, units),
        "dates": table.dates[-days:].astype(str).tolist(),
        "values": shown(name, values, units),
        "low": shown(name, ranges[:, 0], units),
        "high": shown(name, ranges[:, -1], units),
    } | luteal_days(table.phases, days)
    usual = "" if np.isnan(low) else range_text(name, low, high, units)
    return Trend(
        label=units.label(name),
        until=table.dates[-1].item(),
        week=week_figure(name, table, slice(-7, None), units),
        normal=days_of_yes(values) if yes_no else usual,
        chart=chart,
    )
