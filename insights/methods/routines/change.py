"""A lasting change of routine: the latest days resemble each other, and not the eight weeks before."""

from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np

from devices.daytable import Flags, Floats
from insights.methods.activity2vec.losses import Array
from insights.methods.memo import Memo, digest
from insights.methods.routines.days import WornDays
from insights.methods.routines.differences import Difference, differences, outline

# These values were chosen by judgement, with the routines' benchmarks in view (docs/figures.md).
LASTED = range(10, 18)  # days: anything shorter may be a trip or a cold
BEFORE = 56
FEWEST_SINCE, FEWEST_BEFORE = 7, 21  # days with the device on
APART = 3  # days closer than this resemble each other anyway
BAR = 4.0  # in standard deviations of the score when nothing has changed


@dataclass(frozen=True)
class Change:
    since: date
    noticed: date
    differences: list[Difference]


def changes(days: WornDays, vectors: Array, memo: Memo | None = None) -> list[Change]:
    """Each as it would have been noticed, looking every day. After one, the new routine is the usual."""
    found: list[Change] = []
    memo, described, first = memo or Memo(), outline(days), 0
    numbers, weekday = days.dates.astype(int), np.is_busday(days.dates)
    marks = [
        digest(*map(np.ndarray.tobytes, day))
        for day in zip(numbers[:, None], vectors, days.hourly, strict=True)
    ]

    def look(span: slice) -> bytes:
        """How far into the span a change begins, if one does."""
        likeness = _likeness(weekday[span], vectors[span], described[span])
        start = _start_of_change(likeness, numbers[span][-1] - numbers[span])
        return b"" if start is None else bytes([start])

    oldest = np.searchsorted(numbers, numbers - (BEFORE + max(LASTED)), "right").tolist()
    for last in range(len(days)):
        span = slice(max(first, oldest[last]), last + 1)
        if span.stop - span.start < FEWEST_BEFORE + FEWEST_SINCE:
            continue
        if not (seen := memo.recall(digest(b"".join(marks[span])), partial(look, span))):
            continue
        start = span.start + seen[0]
        if told := differences(days.where(slice(span.start, start)), days.where(slice(start, span.stop))):
            found.append(Change(days.dates[start].item(), days.dates[last].item(), told))
            first = start
    return found


def _likeness(weekday: Flags, vectors: Array, described: Floats) -> Floats:
    """How alike each pair of days is, standardised, apart from being both weekdays or both not."""
    points = np.column_stack([vectors / max(np.sqrt(vectors.var(0).sum()), 1e-9), described])
    for alike in (weekday, ~weekday):
        if alike.any():
            points[alike] -= points[alike].mean(0)
    # Partly whitened, so that no one way of varying drowns the rest; unit length, so that no one day does.
    # This scales each singular value s to s / √(s² + Σs² / 10), without the cost of finding them.
    products, same = points @ points.T, np.eye(len(points))
    products = np.linalg.solve(products + (products.trace() / 10 + 1e-9) * same, products)
    lengths = np.sqrt(np.maximum(products.diagonal(), 0)) + 1e-9
    products /= np.outer(lengths, lengths)
    means = products.mean(0)
    likeness: Floats = products - means - means[:, None] + means.mean()
    pairs = likeness[same == 0]
    return (likeness - float(pairs.mean())) / (float(pairs.std()) + 1e-9)


def _start_of_change(likeness: Floats, age: np.typing.NDArray[np.int64]) -> int | None:
    """The start that scores highest, if it clears the bar, is long enough ago and still holds."""
    count = len(age)
    far = np.triu(np.ones_like(likeness), APART)
    sums, pairs = (np.cumsum(rows.sum(1)[::-1])[::-1] for rows in (likeness * far, far))
    starts = np.arange(FEWEST_BEFORE, count - APART)
    starts = starts[age[starts] < max(LASTED)]
    if not len(starts):
        return None
    scores = sums[starts] / np.sqrt(pairs[starts]) * count / starts
    start = int(starts[scores.argmax()])
    if scores.max() < BAR or age[start - 1] < min(LASTED) or count - start < FEWEST_SINCE:
        return None
    earlier, latest = slice(start, -APART), slice(-APART, None)
    among_earlier = likeness[earlier, earlier][np.triu_indices(count - APART - start, 1)]
    return start if likeness[earlier, latest].mean() > among_earlier.mean() / 2 else None
