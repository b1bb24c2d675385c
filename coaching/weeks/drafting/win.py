"""One thing that went well, and is true. The first that holds is told."""

from collections.abc import Iterator

from coaching.goals.selectors import follows_the_cycle
from coaching.weeks.drafting.week import FEWEST_DAYS, NOT_THEIR_DOING, Week
from coaching.weeks.drafting.words import TOTALLED, figure, label, share, weekday
from devices.metrics import metric
from insights.catalogue.measurements import MEASUREMENTS
from insights.methods.time_in_bed import LONGEST_SLEEP

# Time in bed is not sleep, and a day's pulse is nobody's doing.
NO_WIN = ("in_bed_minutes", *NOT_THEIR_DOING)
SENSIBLE_EXERCISE = 900  # minutes a week: more is a timer left running, or nothing to urge on


def win(week: Week) -> str:
    found = next(_wins(week), "")
    return f"One win: {found}." if found else ""


def _wins(week: Week) -> Iterator[str]:
    names = [name for name in week.told if name not in NO_WIN and MEASUREMENTS[name].better]
    yield from _goals(week)
    yield from _free_of(week)
    yield from (f"you {each.words}" for each in week.advice if each.is_a_win)
    yield from _changes(week, names)
    yield from _guidelines(week, names)
    yield from _best_days(week, names)
    times = week.clock_times("wake_time")
    steady = max((sum(0 <= other - each <= 60 for other in times) for each in times), default=0)
    if steady > FEWEST_DAYS:
        yield f"you woke within the same hour on {share(steady, len(times))}"
    if week.rows:
        yield f"you kept a record on {share(len(week.rows), 7)}"


def _goals(week: Week) -> Iterator[str]:
    for each in week.progress:
        name, now = each.goal.metric, each.now
        if not now or not now.until or now.until < week.first or each.sources_differ:
            continue
        if name == "weight_kg":  # only a coach can say whether a loss is one to be glad of
            continue
        if now.days < FEWEST_DAYS or each.by_cycle:  # four weeks may belie the one that is told
            continue
        if each.met:
            yield f"you met your goal for {label(name)}"
        # A fifth of the way, so that a wobble is not called progress.
        elif (
            each.start
            and not each.left_out
            and 5 * (each.gain or 0) > abs(each.target.value - each.start.value)
        ):
            yield f"your {label(name)} is nearer to your goal than at the start"


def _free_of(week: Week) -> Iterator[str]:
    """What they came to be rid of, such as migraine. A day with no answer may have been a bad one."""
    for name in week.wanted:
        own, days = metric(name).own, week.values(name).by_day.values()
        if own and own.yes_no and own.better < 0 and len(days) == 7 and not any(days):
            yield f"you had a whole week without {label(name)}"


def _changes(week: Week, names: list[str]) -> Iterator[str]:
    """The largest, counted in the smallest differences worth telling."""
    found = []
    for name in names:
        if follows_the_cycle(name) and week.phase_shift:  # their cycle may have done it
            continue
        now, before, entry = week.values(name), week.before(name), MEASUREMENTS[name]
        had_plenty = before and entry.plenty and before.mean >= entry.plenty
        if before and not had_plenty and name not in TOTALLED and _is_sensible(name, now.mean):
            change = now.mean - before.mean
            size = week.units.difference(name, change)
            words = f"your average {label(name)} was {'up' if change > 0 else 'down'} {size}"
            found.append((entry.better * change / entry.tolerance, f"{words} on the week before"))
    yield from (words for size, words in sorted(found, reverse=True) if size >= 1)


def _guidelines(week: Week, names: list[str]) -> Iterator[str]:
    found = []
    for name, words in (("sleep_minutes", "slept 7 hours or more"), ("steps", "took 7,000 steps or more")):
        if name in names:
            values = week.values(name).by_day.values()
            met = sum(value >= (MEASUREMENTS[name].guideline or 0) for value in values)
            if met >= FEWEST_DAYS and 2 * met >= len(values):
                found.append((met, f"you {words} on {share(met, len(values), name)} recorded"))
    yield from (words for _, words in sorted(found, reverse=True))
    exercise = sum(week.values("exercise_minutes").by_day.values())
    if "exercise_minutes" in names and 150 <= exercise <= SENSIBLE_EXERCISE:
        yield "you reached the 2 h 30 min of exercise a week that adults are advised"


def _best_days(week: Week, names: list[str]) -> Iterator[str]:
    for name in names:
        now, entry = week.values(name), MEASUREMENTS[name]
        day, best = now.furthest(entry.better)
        stands_out = entry.better * (best - now.mean) >= entry.tolerance
        if len(now) >= FEWEST_DAYS and name not in TOTALLED and stands_out and _is_sensible(name, best):
            how = "reached" if entry.better > 0 else "was down to"
            yield f"on {weekday(day, name)} your {label(name)} {how} {figure(name, best, week.units)}"


def _is_sensible(name: str, level: float) -> bool:
    return name != "sleep_minutes" or level <= LONGEST_SLEEP
