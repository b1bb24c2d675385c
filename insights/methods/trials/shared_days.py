"""What a date does to everyone in a practice: exams, holidays, a heat wave, a team's match.

Cairn's own method.
"""

import numpy as np

from devices.daytable import Flags, Floats
from insights.methods.trials.effect import without_wild

# By judgement.
FEWEST_OTHERS = 10  # on a date, so that no one member's night shows through
FEWEST_NIGHTS = 28  # of another member, to know what is usual for them
WILD = 3  # deviations
PULL = 5  # members' worth, towards an ordinary date
USUAL_SLOPE, SLOPE_ERROR = 0.5, 0.5  # a priori: the member's deviations for one of the others' mean


def date_effects(others: Floats) -> Floats:
    """From a row of nights for each other member: each date's mean deviation, or 0 where too few have one."""
    others = others[np.isfinite(others).sum(axis=1) >= FEWEST_NIGHTS]
    scores = (others - np.nanmean(others, 1, keepdims=True)) / (np.nanstd(others, 1, keepdims=True) + 1e-9)
    members = np.isfinite(scores).sum(axis=0)
    return np.where(members >= FEWEST_OTHERS, np.nansum(scores.clip(-WILD, WILD), 0) / (members + PULL), 0)


def followed_part(before: Floats, weekend: Flags, dates: Floats) -> Floats:
    """For every date, as much of its effect as the member followed before the advice, in their own unit."""
    known = np.flatnonzero(np.isfinite(before))
    nights = without_wild(before)[known]
    deviation = nights.std() + 1e-9
    calendar = np.column_stack([np.ones(len(known)), weekend[known]])
    both = np.column_stack([nights / deviation, dates[known]])
    own, theirs = (both - calendar @ np.linalg.lstsq(calendar, both)[0]).T
    noise = np.var(own - theirs * (own @ theirs) / (theirs @ theirs + 1e-9))
    prior = noise / SLOPE_ERROR**2 + 1e-9
    slope = (own @ theirs + prior * USUAL_SLOPE) / (theirs @ theirs + prior)
    part: Floats = max(slope, 0) * deviation * dates
    return part
