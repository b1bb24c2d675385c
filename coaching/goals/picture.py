"""Where start, now and target sit on one line that runs towards the target, in percent of its width."""

from typing import NamedTuple

from coaching.goals.selectors import Progress

MARGIN = 3


class Track(NamedTuple):
    start: float
    now: float
    target: float


def track_of(progress: Progress) -> Track | None:
    if not progress.start:
        return None
    levels = (progress.start, progress.now or progress.start, progress.target)
    values = [progress.direction * level.value for level in levels]
    low, span = min(values), max(values) - min(values)
    shares = ((value - low) / span if span else 1 for value in values)
    return Track(*(round(MARGIN + (100 - 2 * MARGIN) * share, 1) for share in shares))
