from datetime import timedelta

from coaching.notices.purposes import PURPOSES, Purpose

PURPOSES["check_in"] = Purpose(
    "Check-in reminders", "Time to check in", "It takes a few taps.", keeps=timedelta(hours=3)
)
