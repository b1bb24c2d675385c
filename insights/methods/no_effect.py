"""Telling "this habit does nothing for them" from "there is too little data to say".

Cairn's own method: see docs/methods.md. It is an equivalence test, with effects in deviations.
"""

from math import sqrt

from insights.drafts import Json

# The size and the loud bar were chosen by judgement.
USUAL_SIZE = 0.25  # of real effects: deviations of the outcome for one deviation of the habit
SURE = 1.645  # standard errors: two one-sided tests at 5%
LOUD = 2.5  # standard errors; a step that shows this clearly is no sign of nothing


def shows_no_effect(evidence: Json) -> bool:
    """Whether one entry of a member's rule summary rules out an effect of the usual size, either way."""
    slope, information = evidence["z"][0], evidence["information"][0]
    narrow: bool = abs(slope) + SURE < USUAL_SIZE * sqrt(information)
    return narrow and max(map(abs, evidence["z"])) < LOUD
