from coaching.notices.purposes import PURPOSES, Purpose

PURPOSES["trial"] = Purpose(
    "Experiments and results", "Your coach has shared something", "Open Cairn to read it."
)
