"""Calories beside weight, week by week. It describes a diary, and never says how much to eat."""

from dataclasses import dataclass
from datetime import date, timedelta
from statistics import fmean, median

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.selectors import kinds_shown
from coaching.goals.measuring import WEEK, as_trend
from coaching.goals.selectors import goal_subjects
from coaching.good_nights.selectors import hidden_from_viewer
from devices.metrics import EATEN, metric
from devices.selectors import days_between, latest_with, units_of
from devices.selectors.finished import last_finished
from insights.methods.weight import WEIGHT

# No diary says reliably that a day is complete. These are chosen by judgement.
LEAST_KCAL, LEAST_OF_MEDIAN = 800, 0.5
FEWEST_DAYS = 4  # for a week's average
HISTORY = timedelta(weeks=60)  # the same for any span, so that a week has one figure


@dataclass(frozen=True)
class EatingWeek:
    monday: date
    weight: str  # the trend at the week's last weighing
    average: str  # of the days that count, if they are enough
    days: int
    low: int  # days that may be only partly logged, and so do not count


def eating_weeks(member: Member, viewer: User, days: int) -> list[EatingWeek]:
    """Newest first, for someone with a weight goal. Today is left out, since there is more to eat."""
    kinds, units = kinds_shown(member=member, to=viewer), units_of(member)
    if metric(EATEN).needs not in kinds or EATEN in hidden_from_viewer(member, viewer):
        return []
    if WEIGHT not in goal_subjects(member, kinds) or not (latest := latest_with.first(member, (EATEN,))):
        return []
    finished = last_finished(member)
    rows = days_between(member, latest - HISTORY, latest + WEEK, Kind.HABITS | Kind.BODY)
    logged = {row.date: row.values[EATEN] for row in rows if EATEN in row.values and row.date <= finished}
    if not logged:
        return []
    weights = {_monday(row.date): units.amount(WEIGHT, row.values[WEIGHT]) for row in as_trend(rows)}

    def week(monday: date) -> EatingWeek:
        eaten = [kcal for day, kcal in logged.items() if monday <= day < monday + WEEK]
        # Of this week alone, or the first weeks of a diet would all look partly logged.
        least = max(LEAST_KCAL, LEAST_OF_MEDIAN * median(eaten or [0]))
        whole = [kcal for kcal in eaten if kcal >= least]
        average = units.amount(EATEN, round(fmean(whole), -1)) if len(whole) >= FEWEST_DAYS else ""
        return EatingWeek(monday, weights.get(monday, ""), average, len(whole), len(eaten) - len(whole))

    mondays = (_monday(max(logged)) - timedelta(back) for back in range(0, days, WEEK.days))
    return [week(monday) for monday in mondays if monday + WEEK > min(logged)]


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())
