from datetime import timedelta

from coaching.advice.gate import released_weeks
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose


def _still_holds(notice: Notice) -> bool:
    """Any other key is a date, from before these notices led to a review."""
    if not notice.key.isdecimal() or not notice.member:
        return True
    return released_weeks(notice.member).filter(pk=notice.key, read_at=None).exists()


PURPOSES["weekly"] = Purpose(
    "Weekly reviews",
    "Your coach has reviewed your week",
    "Open Cairn to read it, and to answer.",
    keeps=timedelta(days=3),
    still_holds=_still_holds,
)
