from datetime import timedelta

from coaching.caseload.services.lost_connections import lost_connections, mark_of
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Channel, Purpose


def _is_still_lost(notice: Notice) -> bool:
    return notice.key in map(mark_of, lost_connections().filter(member=notice.member))


PURPOSES["digest"] = Purpose(
    "Daily digests",
    "Your day in Cairn",
    "This is what waits for you.",
    members=False,
    coaches=True,
    channels=(Channel.EMAIL,),
    keeps=timedelta(hours=12),
)
PURPOSES["member_connection"] = Purpose(
    "Members' lost connections",
    "A member's data has stopped coming in",
    "They have been asked to connect again. Open Cairn to see who it is.",
    members=False,
    coaches=True,
    still_holds=_is_still_lost,
)
PURPOSES["connection"] = Purpose(
    "Connections that need attention",
    "A connection needs your attention",
    "Open Cairn to get your data coming in again.",
    still_holds=_is_still_lost,
)
