from coaching.advice.gate import released_to
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose


def _is_released(notice: Notice) -> bool:
    return bool(notice.member and released_to(notice.member).filter(notices=notice).exists())


PURPOSES["recommendation"] = Purpose(
    "Recommendations",
    "Your coach has a recommendation for you",
    "Open Cairn to read it.",
    still_holds=_is_released,
)
