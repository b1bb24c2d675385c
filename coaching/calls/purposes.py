from datetime import timedelta

from coaching.calls.selectors import next_call
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose


def _is_still_then(notice: Notice) -> bool:
    call = notice.member and next_call(notice.member)
    return bool(call and str(int(call.at.timestamp())) == notice.key)


PURPOSES["call"] = Purpose(
    "Changes to your next call",
    "Your coach has set, moved or cancelled a call",
    "Open Cairn to see it.",
    keeps=timedelta(days=3),
)
PURPOSES["call_soon"] = Purpose(
    "An hour before a call",
    "Your call with your coach is soon",
    "Open Cairn for the time and the link.",
    keeps=timedelta(hours=1),
    still_holds=_is_still_then,
)
