"""A goal's weeks as a line from start to now, beside its target. Places are in percent of the picture."""

from itertools import pairwise
from typing import NamedTuple

from coaching.goals.selectors import Progress
from insights.catalogue.measurements import MEASUREMENTS

SIDE, TOP = 2, 12  # margins
LEAST_SPAN = 3  # in smallest differences worth telling, so that a wobble does not look like a fall


class ChartPoint(NamedTuple):
    x: float
    y: float


class Track(NamedTuple):
    start: ChartPoint
    now: ChartPoint
    segments: list[tuple[ChartPoint, ChartPoint]]
    target: float  # its y


def track_of(progress: Progress) -> Track | None:
    if not progress.start:
        return None
    name, target = progress.goal.metric, progress.target.value
    values = [progress.start.value, *progress.between, (progress.now or progress.start).value]
    known = [target, *(value for value in values if value is not None)]
    least = LEAST_SPAN * MEASUREMENTS[name].tolerance if name in MEASUREMENTS else 0
    middle, span = (min(known) + max(known)) / 2, max(max(known) - min(known), least) or 1

    def height(value: float) -> float:
        return round(50 - (100 - 2 * TOP) * (value - middle) / span, 1)

    points = [
        ChartPoint(round(SIDE + (100 - 2 * SIDE) * week / (len(values) - 1), 1), height(value))
        for week, value in enumerate(values)
        if value is not None
    ]
    return Track(points[0], points[-1], list(pairwise(points)), height(target))
