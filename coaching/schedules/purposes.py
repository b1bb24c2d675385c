from datetime import timedelta

from coaching.notices.purposes import PURPOSES, Purpose

PURPOSES["sleep_schedule"] = Purpose(
    "Changes to a sleep schedule",
    "Your coach has changed your plan",
    "Open Cairn to see it.",
    keeps=timedelta(days=3),
)
