"""A plan's steps and gains in the member's words. Nothing here scolds, or foretells a bad night."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from devices.metrics import metric
from devices.own_measures import is_own
from devices.units import Units
from insights.catalogue.levers import Lever
from insights.catalogue.outcomes import OUTCOMES
from insights.catalogue.topics import topic_of
from insights.methods.plan.gains import Gain
from insights.methods.plan.moves import Do, Move
from insights.telling.targets import aim

# By topic and what to do. A topic of "" stands for any other.
_STEPS = {
    ("exercise", Do.DONE): "Today's exercise",
    ("exercise", Do.ADD): "{amount} more of exercise {span}",
    ("exercise", Do.REACH): "{amount} of exercise in all {span}, if you are not there yet",
    ("steps", Do.DONE): "Today's steps",
    ("steps", Do.ADD): "Another {amount} before {time}",
    ("steps", Do.REACH): "{amount} in all by {time}, if you are not there yet",
    ("late_exercise", Do.STOP_BY): "Finish any workout by {time}",
    ("caffeine", Do.STOP_BY): "Last coffee by {time}",
    ("caffeine", Do.KEEP_UNDER): "Keep caffeine to {amount} or less, with the last of it by {time}",
    ("alcohol", Do.KEEP_UNDER): "Keep to {amount} or less tonight",
    ("screens", Do.KEEP_UNDER): "Keep screen time to {amount} today",
    ("meals", Do.STOP_BY): "Finish eating by {time}",
    ("meals", Do.DONE): "An early last meal",
    ("naps", Do.STOP_BY): "Keep any nap short, and before {time}. Never fight sleep when you have to drive",
    ("temperature", Do.SET): "Bedroom to {amount} {when}",
    ("humidity", Do.SET): "Air the bedroom {when}, to about {amount} humidity",
    ("", Do.WIND_DOWN): "Start winding down {when}",
    ("", Do.GO_TO_BED): "Go to bed between {earliest} and {time}, once you feel sleepy",
    ("", Do.MAKE_ROOM): "Start winding down {when}, to leave room for {amount} of sleep",
    ("", Do.IN_BED): "Wind down in time for bed at {time}, and turn in once you feel sleepy",
    ("", Do.GO_EASY): "Yesterday was a hard day, so keep today's training easy: {amount} at most",
    ("", Do.NO_MORE): "No more {topic} today",
    ("", Do.KEEP_UNDER): "No {topic} today",
    ("", Do.FIT_IN): "Make room for “{habit}” today",
    ("", Do.GO_WITHOUT): "Go without “{habit}” today",
    ("", Do.DONE): "“{habit}”",
}


def clock(moment: datetime, zone: ZoneInfo, units: Units) -> str:
    local = moment.astimezone(zone)
    return units.amount("bedtime", local.hour * 60 + local.minute)


def step_words(lever: Lever, move: Move, now: datetime, zone: ZoneInfo, units: Units) -> str:
    if lever.key == "tag:screen_in_bed":
        return lever.action.removesuffix(".")
    topic, time = topic_of(lever.habit), clock(move.at, zone, units)
    span = f"between {clock(move.after, zone, units)} and {time}" if move.after else f"before {time}"
    if lever.key == "tag:worked_out" and move.do is Do.FIT_IN:
        return f"Make room for a workout {span}"
    if is_own(lever.key) and move.do in (Do.REACH, Do.KEEP_UNDER):
        return f"Aim for {aim(lever, move.amount, units)}"
    none_at_all = move.do is Do.KEEP_UNDER and not move.amount
    words = _STEPS.get(("" if none_at_all else topic.key, move.do)) or _STEPS["", move.do]
    return words.format(
        amount=units.amount(lever.habit, move.amount),
        time=time,
        span=span,
        when="now" if move.at <= now else f"at {time}",
        earliest=clock(move.at - timedelta(minutes=2 * move.amount), zone, units)
        if move.do is Do.GO_TO_BED
        else "",
        topic=topic.label.lower(),
        habit=units.spellings.get(lever.habit) or metric(lever.habit).label.lower(),
    )


def gain_words(gain: Gain, units: Units) -> str:
    """Such as "falling asleep about 9 min sooner (likely 5 min to 13 min)"."""
    size, low, high = (units.difference(gain.outcome, gain.size + side * gain.margin) for side in (0, -1, 1))
    low = low.removesuffix(" percentage points")  # once in a range is enough
    likely = f"likely {low} to {high}" if gain.size > gain.margin else f"anything from no change to {high}"
    return f"{OUTCOMES[gain.outcome].in_a_plan.format(size)} ({likely})"
