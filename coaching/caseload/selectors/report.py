"""What fits on the one-page report."""

from collections.abc import Sequence
from itertools import accumulate

from coaching.advice.models import Recommendation
from coaching.goals.models import Goal

# In characters, for the column that goals and advice share. Chosen by judgement.
ROOM, KEPT_FOR_GOALS = 1800, 560
AROUND_ADVICE, AROUND_GOAL = 100, 80


def what_fits(
    advice: Sequence[Recommendation], goals: Sequence[Goal]
) -> tuple[list[Recommendation], list[Goal]]:
    """Each is whole or left out, since half a sentence can say the opposite. The first always shows."""
    advice_sizes = [AROUND_ADVICE + len(each.title) + len(each.action) for each in advice]
    goal_sizes = [AROUND_GOAL + len(each.text) for each in goals]
    advised = _how_many(advice_sizes, ROOM - min(sum(goal_sizes), KEPT_FOR_GOALS))
    return list(advice[:advised]), list(goals[: _how_many(goal_sizes, ROOM - sum(advice_sizes[:advised]))])


def _how_many(sizes: list[int], room: int) -> int:
    return max(1, sum(total <= room for total in accumulate(sizes)))
