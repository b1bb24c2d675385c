"""The member's own data in a few words. These describe, and neither judge nor advise."""

from dataclasses import dataclass
from datetime import date, timedelta
from statistics import median_low

import numpy as np
from django.utils import timezone

from accounts.kinds import EVERYTHING
from accounts.models import Member
from coaching.diary.selectors import asks_night, first_nights, settings_of
from coaching.goals.leading import leading
from coaching.goals.levels import WEEKLY, is_weekly, total_text
from coaching.good_nights.selectors import hidden_from
from devices.daytable import DayTable, Flags, Floats, day_table, unwrap_clock
from devices.metrics import NIGHT_SHIFT, Unit, metric
from devices.selectors import counted_days, days_between, units_of
from devices.selectors.half_days import without_half_days
from devices.units import Units
from insights.methods.weight import WEIGHT

SUMMED_UP = (
    *("sleep_minutes", "in_bed_minutes", "bedtime", "wake_time", "night_rating", "sleep_quality_pct"),
    *("steps", "exercise_minutes", "caffeine_mg", "alcohol_drinks", "resting_hr", "hrv_ms"),
    *("energy", "mood", "stress", "soreness", "readiness"),
)
WEEK = 7  # days
FEWEST_FOR_TIMING = 3  # nights of a kind, so that a shift worker's first week shows both
MILESTONES = {
    1: "Your nights in a chart and on a calendar",
    7: "Your first full week",
    28: "The first patterns, which your coach checks before you see them",
}


@dataclass(frozen=True)
class WeekAverage:
    label: str
    average: str
    days: int
    before: str  # the average of the week before
    is_average: bool  # or else a total, or a count of days


def week_until(member: Member, last: date) -> list[WeekAverage]:
    rows = without_half_days(member, days_between(member, last - timedelta(13), last))
    table = day_table([row.date for row in rows], [row.values for row in rows])
    this_week, units = table.dates > np.datetime64(last - timedelta(7)), units_of(member)
    untold, lines = {*hidden_from(member), WEIGHT}, []  # weight has its trend on the same page
    for name in leading(member, EVERYTHING, SUMMED_UP, table.columns):
        now, before = (_known(table.columns[name][week]) for week in (this_week, ~this_week))
        if name in untold or not len(now):
            continue
        # Devices disagree, so a change across two of them may be no change.
        sources = [row.sources.get(name) for row in rows if name in row.values]
        alike = not set(sources[: len(before)]).isdisjoint(sources[len(before) :])
        label = units.label(name) + (", in all" if name in WEEKLY else "")
        latest = week_figure(name, table, this_week, units) or "–"
        earlier = week_figure(name, table, ~this_week, units) if alike else "–"
        lines.append(WeekAverage(label, latest, len(now), earlier, not is_weekly(name)))
    return lines


def sleep_timing(member: Member, last: date) -> list[tuple[str, str, str]]:
    """Over four weeks: a label, the median, and the range that holds the middle half of the nights."""
    rows = days_between(member, last - timedelta(27), last)
    units, timing = units_of(member), []
    for at_work, label in ((False, "{}"), (True, "{} after a night shift")):
        nights = [row.values for row in rows if bool(row.values.get(NIGHT_SHIFT)) == at_work]
        for name in ("bedtime", "wake_time"):
            if len(clocks := [night[name] for night in nights if name in night]) >= FEWEST_FOR_TIMING:
                unwrapped = unwrap_clock(np.array(clocks, dtype=float))
                low, usual, high = (units.amount(name, m) for m in np.percentile(unwrapped, [25, 50, 75]))
                timing.append((label.format(metric(name).label), usual, f"{low} to {high}"))
    return timing


def still_to_come(member: Member) -> list[tuple[int, str]]:
    """What more nights will bring, and how many each needs. Nothing, for someone who records other things."""
    nights = len(first_nights(member))
    unasked = settings_of(member).night is False or not asks_night(member, timezone.localdate())
    if unasked or (not nights and counted_days(member).count() > WEEK):
        return []
    return [(needed - nights, what) for needed, what in MILESTONES.items() if nights < needed]


def days_of_yes(values: Floats) -> str:
    known = len(_known(values))
    return f"{np.count_nonzero(values == 1)} of {known} day{'s' * (known != 1)}" if known else ""


def week_figure(name: str, table: DayTable, days: Flags | slice, units: Units) -> str:
    """The one figure for these days, for member and coach alike."""
    if not len(values := _known(table.columns[name][days])):
        return ""
    if metric(name).unit is Unit.YES_NO:
        return days_of_yes(values)
    if name in WEEKLY:  # some sources are silent on a day with none, so a mean would be too high
        return total_text(name, table, days, units)
    # The mean of even two of a shift worker's bedtimes may be a time at which they never went to bed.
    return units.figure(name, float(median_low(values) if metric(name).unit is Unit.CLOCK else values.mean()))


def _known(values: Floats) -> Floats:
    return values[~np.isnan(values)]
