from coaching.notices.purposes import PURPOSES, Purpose

PURPOSES["warning"] = Purpose(
    "A member needs you soon",
    "One of your members needs you soon",
    "Please open Cairn as soon as you can.",
    members=False,
    coaches=True,
    urgent=True,
)
