"""What fits on the one-page report."""

from collections.abc import Sequence

from coaching.advice.models import Recommendation

# In characters, for the column that goals and advice share. Chosen by judgement.
ROOM, GOAL, HEADING = 1800, 140, 100
MOST_GOALS = 4


def advice_that_fits(advice: Sequence[Recommendation], goals: int) -> list[Recommendation]:
    """Each is whole or left out, since half a sentence can say the opposite. The newest is always there."""
    room, shown = ROOM - GOAL * min(goals, MOST_GOALS), []
    for each in advice:
        room -= HEADING + len(each.title) + len(each.action)
        if room >= 0 or each is advice[0]:
            shown.append(each)
    return shown
