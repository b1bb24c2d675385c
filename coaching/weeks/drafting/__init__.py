"""A week in words: against the goal and the start, one win, how the advice was kept, and one next step.

It describes, and claims no cause.
"""

from dataclasses import dataclass
from hashlib import sha256

from accounts.kinds import Kind
from coaching.weeks.drafting.describing import advice_lines, goal_lines, phase_cautions, week_lines
from coaching.weeks.drafting.next_step import next_step
from coaching.weeks.drafting.week import Week
from coaching.weeks.drafting.win import win
from coaching.weeks.models import WeeklyReview


@dataclass(frozen=True)
class WeekDraft:
    text: str
    action: str
    kinds: Kind
    cautions: tuple[str, ...]

    @property
    def version(self) -> str:
        """So that a page can say which words its reader saw."""
        return sha256(f"{self.text}\n{self.action}".encode()).hexdigest()[:16]


def draft_of(review: WeeklyReview) -> WeekDraft:
    week = Week(review)
    won = win(week)
    lines = (*goal_lines(week), *week_lines(week), won, *advice_lines(week, won))
    return WeekDraft("\n".join(filter(None, lines)), next_step(week), week.kinds, phase_cautions(week))
