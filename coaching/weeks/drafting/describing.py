"""The week against the goal and the start, and how the advice was kept."""

from django.utils.formats import date_format
from django.utils.text import get_text_list

from coaching.goals.levels import TRAINING
from coaching.goals.selectors import Progress
from coaching.training.sessions import sport_totals
from coaching.weeks.drafting.week import Values, Week
from coaching.weeks.drafting.weight import weight_lines
from coaching.weeks.drafting.words import TOTALLED, count, figure, label, share
from devices.metrics import Unit, metric
from devices.selectors.sessions import sessions_of
from insights.methods.weight import WEIGHT

MOST_MEASURES, MOST_GOALS = 3, 2
_NO_AVERAGE = (Unit.YES_NO, Unit.CLOCK)


def goal_lines(week: Week) -> list[str]:
    lines = [_against_goal(each, week) for each in week.progress[:MOST_GOALS]]
    in_words = [f"Your goal: “{goal.text}”." for goal in week.goals if not goal.metric]
    return [*(in_words[:1] + lines if len(lines) < MOST_GOALS else lines), *weight_lines(week)]


def week_lines(week: Week) -> list[str]:
    if not week.rows:
        return ["Nothing that you share was recorded this week."]
    lines = [f"In your first week you recorded {count(len(week.rows))}."] if week.is_first else []
    if week.pause:
        lines.append(f"You noted {week.pause.get_reason_display().lower()}, so this was no usual week.")
    for name in week.wanted:
        if name in week.recorded and metric(name).unit is Unit.YES_NO:
            lines.append(_days_of_yes(name, week))
    in_goals = {each.goal.metric for each in week.progress[:MOST_GOALS] if not each.by_cycle}
    own = [name for name in week.recorded if metric(name).own and metric(name).unit not in _NO_AVERAGE]
    room = MOST_MEASURES - len(in_goals)
    names = [name for name in (*week.told[:1], *own, *week.told[1:]) if name not in in_goals][:room]
    told = [*(_measure(name, week) for name in names), *_times(week)][:room]
    if "exercise_minutes" in week.wanted and "exercise_minutes" in week.recorded:
        sessions = sessions_of(week.member, (week.first, week.last))
        done = [each for day, of_day in sessions.items() if week.first <= day <= week.last for each in of_day]
        if done:
            at = names.index("exercise_minutes") + 1 if "exercise_minutes" in names else 0
            told.insert(at, f"By sport: {'; '.join(sport_totals(done, week.units))}.")
    return lines + (told if told or in_goals or week.weight else _whatever_they_record(week))


def advice_lines(week: Week, win: str) -> list[str]:
    """Without what the win has told."""
    lines = [f"You {each.words}." for each in week.advice if each.known and each.words not in win]
    untold = [each for each in week.advice if not each.known]
    lines += [f"You said that {each.title} helped." for each in untold if each.helped]
    if unknown := [each.title for each in untold if each.advice and each.advice.target is not None]:
        lines.append(f"No day shows yet how it went with {get_text_list(list(unknown), 'or')}.")
    return lines


def phase_cautions(week: Week) -> tuple[str, ...]:
    """For the coach alone, so that the stored words say nothing of a cycle."""
    if not week.phase_shift:
        return ()
    more = "More" if week.phase_shift > 0 else "Less"
    return (f"{more} of this week than of the last fell before a period, so a change may be only that.",)


def _against_goal(progress: Progress, week: Week) -> str:
    goal, now, start = progress.goal, progress.now, progress.start
    due = f" by {date_format(goal.due, 'j F')}" if goal.due else ""
    aim = f"Your goal for {label(goal.metric)} is {progress.aim}{due}."
    if progress.by_cycle:  # one week against the start would mostly show the phase
        return aim
    if not now or not now.until or now.until < week.first:
        return f"{aim} This week has too little recorded to say where you are."
    if start and progress.gain is not None:
        other = " (from another source)" if progress.sources_differ else ""
        subject = "Your trend is" if goal.metric == WEIGHT else "You are"
        level = f"{subject} now at {now.text}"
        if goal.metric in TRAINING:  # which stays true if the week's last workouts are yet to be uploaded
            level = f"You recorded {now.text.removesuffix(' a week')} this week"
        where = f"{level}, and started at {start.text}{other}."
    else:
        where = f"You are starting from {now.text}."
    return f"{aim} {where} {progress.left_out}".strip()


def _measure(name: str, week: Week) -> str:
    now, units = week.values(name), week.units
    if name in TOTALLED:
        return _total(name, week)
    level = figure(name, now.mean, units)
    if len(now) == 1:
        return f"Your {label(name)} was {level} on the one {count(1, name)[2:]} recorded."
    line = f"Your {label(name)} averaged {level} over {count(len(now), name)}"
    if name == "sleep_minutes":
        line = f"You slept {level} on average over {count(len(now), name)}"

    def short(value: float) -> str:
        return figure(name, value, units).partition(" out of")[0]

    before, start = week.before(name), week.start(name)
    earlier = [f"{short(before.mean)} the week before"] if before else []
    if start and (not before or (week.start_day < min(before.by_day) and start.by_day != before.by_day)):
        earlier.append(f"{short(start.mean)} at the start")
    if earlier:
        return f"{line}, against {' and '.join(earlier)}."
    low, high = (short(now.furthest(direction)[1]) for direction in (-1, 1))
    return f"{line}, ranging from {low} to {high}." if low != high else f"{line}."


def _days_of_yes(name: str, week: Week) -> str:
    def days(values: Values) -> str:
        return share(round(sum(values.by_day.values())), len(values))

    earlier = f", against {days(before)} the week before" if (before := week.before(name)) else ""
    return f"You noted “{week.units.label(name)}” on {days(week.values(name))}{earlier}."


def _times(week: Week) -> list[str]:
    lines = []
    for name, verb in (("bedtime", "went to bed"), ("wake_time", "woke")):
        if times := [week.units.amount(name, each) for each in week.clock_times(name)]:
            span = f"at {times[0]}" if times[0] == times[-1] else f"between {times[0]} and {times[-1]}"
            lines.append(f"You {verb} {span} over {count(len(times), name)}.")
    return lines


def _total(name: str, week: Week) -> str:
    now, before = week.values(name), week.before(name)
    days = sum(value > 0 for value in now.by_day.values())
    noun = {"training_load": "training"}.get(name, label(name))
    line = f"You recorded no {noun}"
    if days:
        total = week.units.amount(name, sum(now.by_day.values()))
        done = "rated your effort" if name == "training_load" else f"recorded {noun}"
        line = f"You {done} on {count(days)}, {total} in all"
    # A total of fewer days is no less of a week.
    if before and len(before) == len(now) and any(before.by_day.values()):
        line += f", against {week.units.amount(name, sum(before.by_day.values()))} the week before"
    return f"{line}."


def _whatever_they_record(week: Week) -> list[str]:
    noted = []
    for name in week.recorded:
        values = week.values(name).by_day.values()
        if days := sum(values) if metric(name).unit is Unit.YES_NO else len(values):
            noted.append(f"“{week.units.label(name)}” on {count(round(days), name)}")
    return [f"You noted {get_text_list(list(noted[:MOST_MEASURES]), 'and')}."] if noted else []
