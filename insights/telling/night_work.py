"""The steps for night shifts in the member's words."""

from zoneinfo import ZoneInfo

from devices.units import Units
from insights.catalogue.guidelines import BACK_TO_DAYS, SHIFT_CAFFEINE, SHIFT_LIGHT, SHIFT_NAP
from insights.methods.plan.moves import Do, Move
from insights.telling.plan import clock

_STEPS = {
    (SHIFT_NAP, Do.FIT_IN): "Nap for about 30 min, and be up by {time} to wake fully before your shift",
    (SHIFT_LIGHT, Do.STOP_BY): "Keep the light bright from {start} until {time}",
    (SHIFT_LIGHT, Do.NO_MORE): "Keep the light lower where that is safe, and the bedroom dark for {time}",
    (SHIFT_CAFFEINE, Do.STOP_BY): "If you have caffeine, have it early in your shift, and none after {time}",
    (SHIFT_CAFFEINE, Do.NO_MORE): "No more caffeine before you sleep. If you are drowsy, do not drive home",
    (BACK_TO_DAYS, Do.FIT_IN): "Back to days: get into daylight once you are up, before {time} if you can",
    (BACK_TO_DAYS, Do.IN_BED): "Back to days: keep the evening dim, and go to bed from {time}, once sleepy",
}


def night_work_words(key: str, move: Move, zone: ZoneInfo, units: Units) -> str:
    start = clock(move.after, zone, units) if move.after else ""
    return _STEPS[key, move.do].format(time=clock(move.at, zone, units), start=start)
