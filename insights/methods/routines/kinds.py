"""Name each day. Days that plainly are of a kind keep its name, and show where it lies in the embedding.

Any other day takes the nearest kind whose name would still be true of it.
"""

import numpy as np

from devices.daytable import Flags
from insights.catalogue.day_kinds import BUSY, STEADY, STILL
from insights.methods.activity2vec.losses import Array
from insights.methods.activity2vec.wear import HOUR
from insights.methods.routines.days import PARTS, WornDays

# These values were chosen by judgement.
FEWEST_DAYS = 7  # to know what is usual for the member
WHOLE_DAY = 12 * HOUR  # with less, few steps may only mean that the device was off
LENIENCE = 0.85


def kinds_of_day(days: WornDays, vectors: Array) -> list[str | None]:
    """A key of DAY_KINDS for each day, or None where it cannot be told."""
    if len(days) < FEWEST_DAYS:
        return [None] * len(days)
    plain, possible = _fits(days, 1), _fits(days, LENIENCE)
    plainly_some = np.any(list(plain.values()), axis=0)
    plain[STEADY] = possible[STEADY] = ~plainly_some
    distance = np.full((len(plain), len(days)), np.inf)
    for row, (kind, examples) in zip(distance, plain.items(), strict=True):
        allowed = np.where(plainly_some, examples, possible[kind])
        if examples.any():
            row[allowed] = np.linalg.norm(vectors[allowed] - vectors[examples].mean(0), axis=1)
    names = np.array(list(plain))[distance.argmin(0)]
    unsure = possible[STILL] & (days.segments.worn < WHOLE_DAY)
    return [None if doubt else str(name) for name, doubt in zip(names, unsure, strict=True)]


def _fits(days: WornDays, strictness: float) -> dict[str, Flags]:
    steps = days.by_part
    total = steps.sum(1)
    usual = float(np.median(total))
    fits = {STILL: total * strictness < np.clip(0.6 * usual, 2500, 4500)}
    for column, part in enumerate(PARTS):
        enough = np.maximum(3000, 0.5 * total) if part != "night" else np.maximum(1500, 0.25 * total)
        fits[f"active_{part}"] = steps[:, column] >= strictness * enough
    spread = (steps >= 0.2 * strictness * total[:, None]).sum(1) >= 3
    return fits | {BUSY: spread & (total >= strictness * max(1.25 * usual, 9000))}
