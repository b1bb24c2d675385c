from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose
from coaching.trials.selectors.current import live_experiment


def _still_holds(notice: Notice) -> bool:
    """An offer can be answered or lapse. A result stays shared."""
    match notice.key.split(":"):
        case ["experiment", pk, "proposed"] if notice.member:
            live = live_experiment(notice.member)
            return bool(live and str(live.pk) == pk and live.state == live.State.PROPOSED)
    return True


PURPOSES["trial"] = Purpose(
    "Experiments and results",
    "Your coach has shared something",
    "Open Cairn to read it.",
    still_holds=_still_holds,
)
