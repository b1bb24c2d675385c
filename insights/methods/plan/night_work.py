"""The general advice for night shifts, timed from the roster. With no night shift near, it has no step.

The nap's length and the halves of the shift follow CHEST's advice on shift work. None of it shortens a sleep.
"""

from datetime import timedelta

from insights.catalogue.guidelines import BACK_TO_DAYS, SHIFT_CAFFEINE, SHIFT_LIGHT, SHIFT_NAP
from insights.methods.plan.moves import Do, Move
from insights.methods.plan.situation import BEFORE_WORK, Situation

NAP = timedelta(minutes=30)
# Chosen by judgement.
DAYLIGHT_BEFORE_BED = 6 * 60  # minutes: later light would hold the body clock back


def night_work_move(key: str, today: Situation) -> Move | None:
    if today.now >= today.bed:
        return None
    if key == BACK_TO_DAYS:
        if not today.after_nights:
            return None
        daylight = today.before_bed(DAYLIGHT_BEFORE_BED)
        return Move(Do.FIT_IN, daylight, 1) if today.now < daylight else Move(Do.IN_BED, today.bed, 1)
    if not today.night_shift:
        return None
    start, end = today.night_shift
    if key == SHIFT_NAP:
        up = start - BEFORE_WORK
        wanted = today.now <= up - NAP and not today.values.get("nap_minutes")
        return Move(Do.FIT_IN, up, 1) if wanted else None
    assert key in (SHIFT_LIGHT, SHIFT_CAFFEINE)
    halfway = start + (end - start) / 2
    halfway -= timedelta(minutes=halfway.minute % 5)
    return (
        Move(Do.STOP_BY, halfway, 1, after=start) if today.now < halfway else Move(Do.NO_MORE, today.bed, 1)
    )
