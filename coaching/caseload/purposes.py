from datetime import timedelta

from coaching.notices.purposes import PURPOSES, Channel, Purpose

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
)
PURPOSES["connection"] = Purpose(
    "Connections that need attention",
    "A connection needs your attention",
    "Open Cairn to get your data coming in again.",
)
