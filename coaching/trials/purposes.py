from coaching.advice.gate import shared_follow_ups
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose
from coaching.trials.selectors.current import live_experiment


def _still_holds(notice: Notice) -> bool:
    """An offer can be answered or lapse, and a result goes back to the coach when its follow-up goes on."""
    match notice.key.split(":"):
        case ["experiment", pk, "proposed"] if notice.member:
            live = live_experiment(notice.member)
            return bool(live and str(live.pk) == pk and live.state == live.State.PROPOSED)
        case ["follow_up", pk, "result", end] if notice.member:
            return shared_follow_ups(notice.member).filter(pk=pk, end=end).exists()
    return True


PURPOSES["trial"] = Purpose(
    "Experiments and results",
    "Your coach has shared something",
    "Open Cairn to read it.",
    still_holds=_still_holds,
)
