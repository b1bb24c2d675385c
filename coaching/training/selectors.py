from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.selectors import kinds_shown
from coaching.goals.levels import TRAINING
from coaching.good_nights.selectors import hidden_from_viewer
from coaching.training.loads import Scale, scales_of
from coaching.training.sessions import SessionLine, distance_text, line_of, sport_name
from devices.daytable import DayTable, day_table
from devices.merging.workouts import Session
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
class Training:
    until: date
    sessions: list[SessionLine]  # newest first, as are the weeks
    weeks: list[TrainingWeek]
    weeks_chart: Chart
    scales: list[Scale]
    scale: Scale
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
    if not (scales := scales_of(table, sessions, days)):
        return None
    chosen = next((each for each in scales if each.key == scale), scales[0])
    loads = np.where(table.dates <= np.datetime64(last_finished(member)), chosen.loads, np.nan)
    recent, long_term = (fading_mean(loads, fade)[-days:] for fade in (RECENT_DAYS, LONG_TERM_DAYS))
    weeks = _weeks(table, sessions, first, units)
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
        weeks=weeks[::-1],
        weeks_chart={
            "type": "weeks",
            "title": "Time spent training each week",
            "axis": axis("exercise_minutes", units),
            "dates": [week.monday.isoformat() for week in weeks],
            "values": [week.minutes for week in weeks],
            "partial": weeks[-1].partial if weeks else False,
        },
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


def _weeks(
    table: DayTable, sessions: Mapping[date, list[Session]], first: date, units: Units
) -> list[TrainingWeek]:
    """Monday to Sunday, from the week of `first` or of their first training."""
    dates: list[date] = table.dates.tolist()
    minutes = np.nan_to_num(table.columns.get("exercise_minutes", np.zeros(len(dates))))
    if not minutes.any():
        return []
    first, weeks = max(first, dates[np.argmax(minutes > 0)]), []
    for at in range(dates.index(first) - first.weekday(), len(dates), 7):
        days, total = dates[max(at, 0) : at + 7], float(minutes[max(at, 0) : at + 7].sum())
        done = [session for day in days for session in sessions.get(day, ())]
        metres: Counter[str] = Counter()
        for session in done:
            metres[sport_name(session)] += round(session.fact("metres") or 0)
        distances = [
            f"{sport} {distance_text(far, units)}" for sport, far in metres.most_common() if far >= 50
        ]
        weeks.append(
            TrainingWeek(days[0], len(days) < 7, len(done), round(total), duration_text(total), distances)
        )
    return weeks
