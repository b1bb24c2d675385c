from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from math import nan

import numpy as np
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.selectors import kinds_shown
from coaching.goals.levels import TRAINING, days_lacking, total_text
from coaching.goals.selectors import goal_subjects
from coaching.good_nights.selectors import hidden_from_viewer
from coaching.training.loads import Scale, scales_of
from coaching.training.sessions import SPORTS, SessionLine, by_sport, distance_text, line_of
from devices.daytable import DayTable, day_table
from devices.merging.workouts import Session, kilometres
from devices.metrics import DISTANCES, metric
from devices.selectors import days_between, latest_with, units_of
from devices.selectors.charts import Chart, axis, shown, trend_chart
from devices.selectors.finished import last_finished
from devices.selectors.sessions import sessions_of
from devices.units import Units, duration_text
from insights.methods.training_load import LONG_TERM_DAYS, RECENT_DAYS, fading_mean

BESIDE = ("hrv_ms", "resting_hr", "energy", "soreness", "readiness", "mood")
RUN_UP = 4 * LONG_TERM_DAYS  # days before the first one shown; older ones weigh under 2%
ASK_FOR = timedelta(hours=36)  # after a session's end


@dataclass(frozen=True)
class TrainingWeek:
    monday: date
    partial: bool  # it is not over, or the data ends within it
    sessions: int
    minutes: float
    length: str
    distances: list[str]  # by sport, since a ride's and a run's do not add up


@dataclass(frozen=True)
class Distance:
    """One sport's weeks."""

    label: str
    latest: str  # the total of the latest whole week, if it is known
    monday: date  # of that week
    since: str  # the total of the days after it, if they have any
    chart: Chart
    left_out: int  # days of exercise with no known distance
    is_goal: bool


@dataclass(frozen=True)
class Training:
    until: date
    sessions: list[SessionLine]  # newest first, as are the weeks
    weeks: list[TrainingWeek]
    weeks_chart: Chart
    distances: list[Distance]  # a goal's sport first
    scales: list[Scale]
    scale: Scale | None  # None where a spreadsheet gives distances alone
    recent: float | None
    long_term: float | None
    load_chart: Chart
    beside: Iterator[Chart]  # drawn as they are read, since only the full page shows them


def training_of(member: Member, viewer: User, days: int = 90, scale: str = "") -> Training | None:
    """Up to the latest day with activity, so that an old export reads like a new one."""
    kinds, units = kinds_shown(member=member, to=viewer), units_of(member)
    last = latest_with.first(member, (*TRAINING, "steps"))
    if Kind.ACTIVITY not in kinds or not last:
        return None
    if timezone.localdate(timezone=member.zone) - last <= timedelta(RECENT_DAYS):
        last = max(last, timezone.localdate(timezone=member.zone) - timedelta(1))  # they have rested since
    first, start = last - timedelta(days - 1), last - timedelta(days + RUN_UP)
    rows = days_between(member, start, last, kinds)
    values: dict[date, dict[str, float]] = {start: {}, last: {}}
    values |= {row.date: row.values for row in rows}
    table = day_table(sorted(values), [values[day] for day in sorted(values)])
    sessions = sessions_of(member, (start, last))
    scales, weeks = scales_of(table, sessions, days), _weeks(table, first)
    distances = _distances(table, weeks, goal_subjects(member, kinds), units)
    if not scales and not distances:
        return None
    chosen = next((each for each in scales if each.key == scale), next(iter(scales), None))
    finished = table.dates <= np.datetime64(last_finished(member))
    loads = np.where(finished, chosen.loads if chosen else np.nan, np.nan)
    recent, long_term = (fading_mean(loads, fade)[-days:] for fade in (RECENT_DAYS, LONG_TERM_DAYS))
    totals = [_totals(table, week, sessions, units) for week in weeks]
    hidden = hidden_from_viewer(member, viewer)
    near = [row for row in rows if row.date >= first]
    beside = (trend_chart(name, near, (first, last), units) for name in BESIDE if name not in hidden)
    lines = [
        line_of(day, session, units, with_heart=Kind.RECOVERY in kinds)
        for day, of_day in sessions.items()
        for session in of_day
        if day >= first
    ]
    return Training(
        until=last,
        sessions=sorted(lines, key=lambda line: -line.key),
        weeks=totals[::-1],
        weeks_chart=_weeks_chart("exercise_minutes", table, weeks, units),
        distances=distances,
        scales=scales,
        scale=chosen,
        recent=None if np.isnan(recent[-1]) else float(recent[-1]),
        long_term=None if np.isnan(long_term[-1]) else float(long_term[-1]),
        load_chart={
            "type": "load",
            "title": "The solid line is the 7-day average, and the dashed line the 42-day average",
            "axis": {"kind": "number", "symbol": "a day"},
            "dates": table.dates[-days:].astype(str).tolist(),
            "recent": shown("training_load", recent, units),
            "longTerm": shown("training_load", long_term, units),
        },
        beside=filter(None, beside),
    )


def session_to_rate(member: Member) -> SessionLine | None:
    """The latest that has no effort, while they still remember it."""
    today, now = timezone.localdate(timezone=member.zone), timezone.now()
    unrated = [
        line_of(day, session, units_of(member), with_heart=False)
        for day, of_day in sessions_of(member, (today - timedelta(2), today)).items()
        for session in of_day
        if not session.fact("effort") and session.counted.end >= (now - ASK_FOR).timestamp()
    ]
    return max(unrated, key=lambda line: line.key, default=None)


def _weeks(table: DayTable, first: date) -> list[slice]:
    """Monday to Sunday, from the week of `first` or of their first training."""
    dates: list[date] = table.dates.tolist()
    trained = [table.columns[name] > 0 for name in ("exercise_minutes", *DISTANCES) if name in table.columns]
    if not np.any(trained):
        return []
    first = max(first, dates[np.argmax(np.any(trained, axis=0))])
    mondays = range(dates.index(first) - first.weekday(), len(dates), 7)
    return [slice(max(at, 0), at + 7) for at in mondays]


def _sum(table: DayTable, name: str, week: slice) -> float:
    return float(np.nansum(table.columns[name][week])) if name in table.columns else 0


def _totals(
    table: DayTable, week: slice, sessions: Mapping[date, list[Session]], units: Units
) -> TrainingWeek:
    days: list[date] = table.dates[week].tolist()
    done = [session for day in days for session in sessions.get(day, ())]
    # From the days, as a goal reads them, so that a correction or a spreadsheet counts here too.
    distances = [
        f"{sport} {total_text(name, table, week, units)}"
        for name, sport in SPORTS.items()
        if _sum(table, name, week)
    ]
    for sport, some in by_sport(done).items():
        if sport not in SPORTS.values() and (metres := 1000 * (kilometres(some) or 0)) >= 50:
            distances.append(f"{sport} {distance_text(metres, units)}")
    minutes = _sum(table, "exercise_minutes", week)
    return TrainingWeek(days[0], len(days) < 7, len(done), round(minutes), duration_text(minutes), distances)


def _weeks_chart(name: str, table: DayTable, weeks: list[slice], units: Units) -> Chart:
    """A week whose only exercise is of an unknown distance has no bar, and no 0."""
    totals = [_sum(table, name, week) or (nan if days_lacking(name, table, week) else 0) for week in weeks]
    return {
        "type": "weeks",
        "title": f"{metric(name).label} each week" if name in DISTANCES else "Time spent training each week",
        "axis": axis(name, units),
        "dates": [str(table.dates[week.start]) for week in weeks],
        "values": shown(name, totals if name in DISTANCES else np.round(totals), units),
        "partial": bool(weeks) and weeks[-1].stop > len(table),
    }


def _distances(table: DayTable, weeks: list[slice], goals: list[str], units: Units) -> list[Distance]:
    if not weeks:
        return []
    span = slice(weeks[0].start, None)
    latest = next((week for week in weeks[::-1] if week.stop <= len(table)), weeks[-1])
    after = slice(latest.stop, None)
    return [
        Distance(
            label=metric(name).label,
            latest=total_text(name, table, latest, units),
            monday=table.dates[latest.start].item(),
            since=total_text(name, table, after, units) if _sum(table, name, after) else "",
            chart=_weeks_chart(name, table, weeks, units),
            left_out=days_lacking(name, table, span),
            is_goal=name in goals,
        )
        for name in sorted(DISTANCES, key=lambda name: name not in goals)
        if _sum(table, name, span)
    ]
