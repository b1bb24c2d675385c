"""For each lever, what can still be done about it today. A function gives None once nothing can."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import partial

import numpy as np

from devices.events import MEAL
from devices.merging.timed import LATE_CAFFEINE, LATE_EXERCISE
from devices.metrics import is_yes_no
from devices.own_measures import is_own
from insights.catalogue.levers import Lever
from insights.methods.plan.situation import Situation
from insights.methods.time_in_bed import MOVED, lies_awake, room_to_sleep

# Unless a comment says otherwise, these values were chosen by judgement.
# Minutes before bed. The first two are where the levers' own metrics begin to count.
LAST_CAFFEINE, LAST_WORKOUT = LATE_CAFFEINE[1] / 60, LATE_EXERCISE[1] / 60
LAST_WALK, LAST_NAP, USUAL_LAST_MEAL, READY_THE_ROOM, WIND_DOWN = 60, 480, 180, 60, 30
STEPS_A_MINUTE = 50  # half of an easy pace, since nobody walks for all the time that is left
LONGEST_CATCH_UP = 45  # minutes of exercise in one day, however far behind the week is
EARLIEST = 60  # minutes before the usual bedtime: any earlier, and sleep is unlikely to come
DINNER = timedelta(hours=4)  # a meal this near the cut-off was the last one


class Do(Enum):
    DONE = auto()
    REACH = auto()  # `amount` in all, since it is not known how much has been done
    ADD = auto()  # `amount` more
    KEEP_UNDER = auto()  # `amount` in all
    NO_MORE = auto()
    STOP_BY = auto()
    SET = auto()  # the room, to `amount`
    WIND_DOWN = auto()
    GO_TO_BED = auto()  # within `amount` minutes of the usual time
    MAKE_ROOM = auto()  # for `amount` of sleep
    IN_BED = auto()
    GO_EASY = auto()  # a load of `amount` at most
    FIT_IN = auto()  # a tag
    GO_WITHOUT = auto()


@dataclass(frozen=True)
class Move:
    do: Do
    at: datetime  # when it is due
    level: float  # where the lever ends the day if the member does it
    amount: float = 0
    after: datetime | None = None  # where it has to wait for the end of a shift


def may_add_time_in_bed(today: Situation) -> bool:
    """Tonight, going by the roster and this week's nights."""
    return not today.rostered and not lies_awake(today.days) and room_to_sleep(today.days) > 0


def move_for(lever: Lever, target: float, today: Situation) -> Move | None:
    if lever.adds_time_in_bed and not may_add_time_in_bed(today):
        return None
    if lever.limit is not None:
        target = min(target, lever.limit) if lever.healthy > 0 else max(target, lever.limit)
    if lever.ceiling is not None:
        target = min(target, lever.ceiling)
    rule = _MOVES.get(lever.key) or (partial(_tag, lever) if is_yes_no(lever.habit) else None)
    rule = rule or (partial(_own_amount, lever) if is_own(lever.key) else None)
    move = rule(target, today) if rule else None
    return move if move and (move.do is Do.DONE or move.at >= today.now) else None


def _build_up(
    name: str, stop: float, pace: float, grain: float, target: float, today: Situation
) -> Move | None:
    """Steps or exercise, in the time that is left. What has not synced may well have been done."""
    by, done = today.before_bed(stop), today.values.get(name, 0)
    if name == "steps":  # any later ones count for tomorrow
        by = min(by, today.midnight)
    if done >= target:
        return Move(Do.DONE, by, done)
    since = today.now
    if name == "exercise_minutes":  # steps add up at work too
        if not (free := today.free_time(by)):
            return None
        since, by = max(free, key=lambda stretch: stretch[1] - stretch[0])
    possible = (by - since).total_seconds() / 60 * pace // grain * grain
    after = since if since > today.now else None
    amount = min(np.ceil((target - done) / grain) * grain, possible, target)
    if possible < 2 * grain:
        return None
    if today.is_fresh(name):
        return Move(Do.ADD, by, done + amount, amount, after)
    level = min(target, done + amount)
    return Move(Do.REACH, by, level, level, after)


_exercise = partial(_build_up, "exercise_minutes", LAST_WORKOUT, 1, 5)


def _week_of_exercise(target: float, today: Situation) -> Move | None:
    before = today.days.columns.get("exercise_minutes", np.full(7, np.nan))[-7:-1]
    behind = target - np.where(np.isnan(before), target / 7, before).sum()  # unknown days count as on track
    return _exercise(min(float(np.ceil(behind / 5)) * 5, LONGEST_CATCH_UP), today) if behind >= 10 else None


def _late_exercise(target: float, today: Situation) -> Move | None:
    free = today.free_time(today.before_bed(LAST_WORKOUT))
    return Move(Do.STOP_BY, free[-1][1], 0) if free else None


def _keep_under(name: str, tag: str, target: float, today: Situation) -> Move | None:
    had = today.values.get(name, 0)
    if had > target or (not target and today.values.get(tag)):
        return None
    if had and had == target:
        return Move(Do.NO_MORE, today.bed, target)
    return Move(Do.KEEP_UNDER, today.bed, target, target)


def _caffeine(target: float, today: Situation) -> Move | None:
    """An allowance that is left over never becomes a reason for a late cup."""
    move, cut_off = _keep_under("caffeine_mg", "tag:caffeine", target, today), today.before_bed(LAST_CAFFEINE)
    if not move or move.do is Do.NO_MORE or not target:
        return move
    return (
        Move(Do.NO_MORE, today.bed, target) if today.now > cut_off else Move(move.do, cut_off, target, target)
    )


def _late_caffeine(target: float, today: Situation) -> Move | None:
    cut_off = today.before_bed(LAST_CAFFEINE)
    if today.last.get("caffeine_mg", cut_off) > cut_off or today.values.get("tag:late_caffeine"):
        return None
    return Move(Do.NO_MORE, today.bed, 0) if today.now > cut_off else Move(Do.STOP_BY, cut_off, 0)


def _meal(gap: float, today: Situation, level: float | None = None) -> Move | None:
    """Past the cut-off there is no step: someone who has not had dinner should have it."""
    by, level = today.before_bed(gap), gap if level is None else level
    if today.values.get("tag:late_meal"):
        return None
    if today.now > by and MEAL in today.last and by - DINNER <= today.last[MEAL] <= by:
        return Move(Do.DONE, by, level)
    return Move(Do.STOP_BY, by, level)


def _naps(target: float, today: Situation) -> Move | None:
    """Someone on shifts may need a nap to be safe."""
    if today.rostered or today.values.get("nap_minutes", 0) > target:
        return None
    return Move(Do.STOP_BY, today.before_bed(LAST_NAP), target)


def _before_bed(do: Do, minutes: float, target: float, today: Situation) -> Move | None:
    """Late is still worth doing, until bedtime."""
    return (
        Move(do, max(today.now, today.before_bed(minutes)), target, target) if today.now < today.bed else None
    )


def _bedtime(target: float, today: Situation) -> Move | None:
    return None if today.rostered else Move(Do.GO_TO_BED, today.before_bed(-target), target, target)


def _more_sleep(target: float, today: Situation) -> Move | None:
    """Earlier than usual by what this week's nights have lacked."""
    slept = today.days.columns.get("sleep_minutes", np.array([]))
    slept = slept[~np.isnan(slept)]
    lacking = np.clip(target - slept.mean(), 0, EARLIEST) // 5 * 5 if len(slept) else 0
    return _before_bed(Do.MAKE_ROOM, WIND_DOWN + lacking, target, today)


def _earlier_bed(target: float, today: Situation) -> Move | None:
    """No step where the usual time has moved so far that the target no longer fits it. Never later."""
    bed = today.bed.astimezone(today.zone)
    ahead = (60 * bed.hour + bed.minute - target + 720) % 1440 - 720
    if abs(ahead) > MOVED:
        return None
    past_nine_hours = max(ahead - room_to_sleep(today.days) // 5 * 5, 0)
    target += past_nine_hours
    return Move(Do.IN_BED, today.before_bed(max(ahead - past_nine_hours, 0)), target, target)


def _easy_day(target: float, today: Situation) -> Move | None:
    loads = today.days.columns.get("training_load", np.zeros(2))
    if not loads[-2] > target or today.values.get("training_load", 0) > target:
        return None
    return Move(Do.GO_EASY, today.bed, target, target)


def _workout(target: float, today: Situation) -> Move | None:
    if today.values.get("tag:worked_out"):
        return Move(Do.DONE, today.bed, 1)
    if not (free := today.free_time(today.before_bed(LAST_WORKOUT))):
        return None
    since, by = max(free, key=lambda stretch: stretch[1] - stretch[0])
    return Move(Do.FIT_IN, by, 1, after=since if since > today.now else None)


def _tag(lever: Lever, target: float, today: Situation) -> Move | None:
    if lever.healthy > 0:
        return Move(Do.DONE if today.values.get(lever.habit) else Do.FIT_IN, today.bed, 1)
    return None if today.values.get(lever.habit) else Move(Do.GO_WITHOUT, today.bed, 0)


def _own_amount(lever: Lever, target: float, today: Situation) -> Move | None:
    so_far = today.values.get(lever.habit)
    if lever.healthy > 0:
        is_done = so_far is not None and so_far >= target
        return Move(Do.DONE if is_done else Do.REACH, today.bed, target, target)
    return None if so_far is not None and so_far > target else Move(Do.KEEP_UNDER, today.bed, target, target)


_alcohol = partial(_keep_under, "alcohol_drinks", "tag:alcohol")
_room = partial(_before_bed, Do.SET, READY_THE_ROOM)
_MOVES: dict[str, Callable[[float, Situation], Move | None]] = {
    "sleep": _more_sleep,
    "bedtime": _earlier_bed,
    "training_load": _easy_day,
    "exercise": _exercise,
    "week_exercise": _week_of_exercise,
    "late_exercise": _late_exercise,
    "steps": partial(_build_up, "steps", LAST_WALK, STEPS_A_MINUTE, 500),
    "caffeine": _caffeine,
    "late_caffeine": _late_caffeine,
    "alcohol": _alcohol,
    "meal_to_bed": _meal,
    "screens": partial(_keep_under, "screen_minutes", ""),
    "stress": partial(_before_bed, Do.WIND_DOWN, WIND_DOWN),
    "bedroom_temp": _room,
    "bedroom_humidity": _room,
    "naps": _naps,
    "steady_bedtime": _bedtime,
    "tag:worked_out": _workout,
    "tag:alcohol": _alcohol,
    "tag:caffeine": _caffeine,
    "tag:late_caffeine": _late_caffeine,
    "tag:late_meal": lambda target, today: _meal(USUAL_LAST_MEAL, today, level=0),
    "tag:ate_late": lambda target, today: _meal(USUAL_LAST_MEAL, today, level=0),
    "tag:coffee": partial(_keep_under, "caffeine_mg", "tag:coffee"),
    "tag:drank_coffee": partial(_keep_under, "caffeine_mg", "tag:drank_coffee"),
    "tag:stressful_day": partial(_before_bed, Do.WIND_DOWN, WIND_DOWN),
}
