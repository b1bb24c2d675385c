"""What a card says beyond its effect: where more sleep stops helping, whether a late night is made up,
and how long a hard day lasts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from devices.daytable import DayTable, Flags, Floats
from devices.metrics import is_yes_no
from insights.catalogue.contexts import WEEKEND_NIGHTS, WORK
from insights.catalogue.outcomes import ASLEEP, GOOD
from insights.facts import LateNights, Particulars
from insights.methods.rules import calendar
from insights.methods.rules.effects import EffectEstimate, adjusted_nights
from insights.methods.rules.risks import risk_of
from insights.methods.rules.streams import later, or_zero, standardised

# These values were chosen by judgement.
CLEAR = 2.0  # standard errors
FEWEST = 8  # nights on each side of a comparison
MADE_UP = 0.25  # of a late hour: whoever loses less than this makes it up
LONGEST_TRACE = 3  # days
LATELY = 84  # days, up to the latest on which the habit is known
SHORTER = 30  # minutes, for a weekday's nights to be named


def particulars(table: DayTable, estimate: EffectEstimate) -> Particulars:
    pair, used = estimate.hypothesis, estimate.more | estimate.less
    habit = np.where(used, estimate.exposure.stream, np.nan)
    if is_yes_no(pair.outcome):
        return {"risk": risk_of(table, estimate)}
    if pair.lever.key == "sleep":
        nights = adjusted_nights(table, estimate)
        found: Particulars = {"at_least": float(habit[estimate.more].min())}
        if enough := _enough(habit[used], pair.direction * nights[used]):
            found["enough"] = enough
        return found | _short_nights(_lately(habit), table.weekdays)
    if pair.lever.key == "bedtime" and pair.outcome == ASLEEP:
        free = _free_nights(table)
        late = _late_nights(habit, adjusted_nights(table, estimate), free)
        if late.get("made_up"):
            late["weekdays"] = [day for day in range(7) if free[table.weekdays == day].mean() < 0.5]
        return {"late_nights": late}
    if pair.lever.key == "training_load":
        found = _in_a_row(_lately(table.columns[pair.lever.habit]), hard_day(estimate), table.weekdays)
        return found | {"lasts": _lasts(table, estimate)}
    return {}


def hard_day(estimate: EffectEstimate) -> float:
    """The load over which a day is hard. At most half are, so an easy day after each asks for none fewer."""
    load = estimate.exposure.stream
    middle = np.median(load[estimate.more | estimate.less])
    return float(max(load[estimate.less].max(), load[estimate.more].mean() / 2, middle))


def _lately(habit: Floats) -> Floats:
    """An action must fit the member's week as it is now."""
    return np.where(np.arange(len(habit)) > np.flatnonzero(~np.isnan(habit))[-1] - LATELY, habit, np.nan)


def _short_nights(sleep: Floats, weekdays: NDArray[np.int64]) -> Particulars:
    known = ~np.isnan(sleep)
    sleep, weekdays = sleep[known], weekdays[known]
    gaps = {}
    for day in range(7):
        own, others = sleep[weekdays == day], sleep[weekdays != day]
        if min(len(own), len(others)) >= FEWEST // 2:
            gap, error = others.mean() - own.mean(), sleep.std() * np.sqrt(1 / len(own) + 1 / len(others))
            # A higher bar, since seven are tried. By the median, one night out names no weekday.
            if gap > (CLEAR + 0.5) * error and np.median(others) - np.median(own) >= SHORTER:
                gaps[day] = gap
    shortest = sorted(gaps, key=lambda day: -gaps[day])[:2]
    return {"short_nights": round(7 * float((sleep < GOOD[ASLEEP]).mean())), "shortest_on": sorted(shortest)}


def _in_a_row(load: Floats, line: float, weekdays: NDArray[np.int64]) -> Particulars:
    after = later(load, 1)
    known = ~np.isnan(load + after)
    hard = known & (load > line)
    if hard.sum() < FEWEST:
        return {}
    twice = hard & (after > line)
    found: Particulars = {"in_a_row": round(float(twice.sum() / hard.sum()), 2)}
    weeks, times = (np.bincount(weekdays[days], minlength=7) for days in (known, twice))
    if 2 * times.max() >= max(weeks[times.argmax()], FEWEST):
        found["in_a_row_on"] = int(times.argmax())
    return found


class Line(NamedTuple):
    slopes: Floats  # with the constant last
    covariance: Floats
    unexplained: float  # the sum of squares


def _regress(outcome: Floats, *columns: Floats) -> Line:
    design = np.column_stack([*columns, np.ones(len(outcome))])
    inverse = np.linalg.pinv(design.T @ design)
    slopes = inverse @ (design.T @ outcome)
    rest = outcome - design @ slopes
    squares = float(rest @ rest) + 1e-9
    return Line(slopes, inverse * squares / max(len(outcome) - design.shape[1], 1), squares)


def _enough(sleep: Floats, gain: Floats) -> float | None:
    """The half hour, from 7 hours on, past which the slope is clearly under half of what it was below."""
    knots = [
        knot for knot in range(420, 541, 30) if min((sleep < knot).sum(), (sleep > knot).sum()) >= FEWEST
    ]
    fits = {knot: _regress(gain, np.minimum(sleep - knot, 0), np.maximum(sleep - knot, 0)) for knot in knots}
    if not fits:
        return None
    knot = min(fits, key=lambda knot: fits[knot].unexplained)
    (slopes, covariance, _), fall = fits[knot], np.array([0.5, -1, 0])
    z = fall @ slopes / np.sqrt(fall @ covariance @ fall + 1e-18)
    levels_off = slopes[0] > 0 and slopes[1] < CLEAR * np.sqrt(covariance[1, 1])
    return float(knot) if levels_off and z > CLEAR + 0.5 else None  # a higher bar, since several were tried


def _free_nights(table: DayTable) -> Flags:
    """Those before a free day: by the tag for work, or by the mornings on which the member gets up latest."""
    free = np.isin(table.weekdays, WEEKEND_NIGHTS)
    if "wake_time" in table.columns and np.isfinite(table.columns["wake_time"]).sum() >= 2 * FEWEST:
        woke = standardised(table.columns["wake_time"])
        own = calendar.weekend(woke[:, None], np.eye(7)[table.weekdays]) > 0
        later_then = or_zero(woke)[own].mean() > max(0.5, or_zero(woke)[free].mean())
        free = own if later_then else free
    if WORK in table.columns:
        works = later(table.columns[WORK], 1)
        free = np.where(np.isnan(works), free, works == 0)
    return free


def _late_nights(bedtime: Floats, asleep: Floats, free: Flags) -> LateNights:
    """Minutes of sleep lost for each hour later to bed: on all nights, or on each kind if they differ."""

    def loss(rows: Flags) -> tuple[float, float]:
        slopes, covariance, _ = _regress(asleep[rows], bedtime[rows] - bedtime[rows].mean())
        return -60 * float(slopes[0]), 60 * float(np.sqrt(covariance[0, 0]))

    known = ~np.isnan(bedtime)
    found: LateNights = {"all": round(loss(known)[0], 1)}
    if min((known & free).sum(), (known & ~free).sum()) >= FEWEST:
        (at_work, work_error), (off, free_error) = loss(known & ~free), loss(known & free)
        found["compared"] = True
        if at_work - off > CLEAR * np.hypot(work_error, free_error) and at_work > 0:
            found["work"], found["free"] = round(at_work, 1), round(off, 1)
            found["made_up"] = bool(off < 60 * MADE_UP)
    return found


def _lasts(table: DayTable, estimate: EffectEstimate) -> int:
    """For how many mornings a day's load clearly shows, given the feeling before it and the loads since."""
    pair = estimate.hypothesis
    load, felt = standardised(table.columns[pair.lever.habit]), standardised(table.columns[pair.outcome])
    background = [or_zero(felt), np.eye(7)[table.weekdays][:, 1:], calendar.drift(len(table))[0][:, :3]]
    for days in range(2, LONGEST_TRACE + 1):
        outcome, since = later(felt, days), [or_zero(later(load, day)) for day in range(1, days)]
        rows = ~np.isnan(outcome + load)
        if rows.sum() < 4 * FEWEST:
            return days - 1
        slopes, covariance, _ = _regress(outcome[rows], *(each[rows] for each in (load, *since, *background)))
        if pair.direction * slopes[0] <= CLEAR * np.sqrt(covariance[0, 0]):
            return days - 1
    return LONGEST_TRACE
