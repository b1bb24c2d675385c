from datetime import timedelta

from coaching.notices.purposes import PURPOSES, Purpose

PURPOSES["weekly"] = Purpose(
    "Weekly summaries", "Your week is ready", "Open Cairn to look back on it.", keeps=timedelta(days=3)
)
