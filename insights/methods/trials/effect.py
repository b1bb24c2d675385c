"""What follow-ups and experiments share: an effect with its interval, and the verdict that it earns."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from devices.daytable import Floats

# Chosen by judgement.
WILD = 4  # deviations from the median


class Verdict(StrEnum):
    HELPED = "helped"
    WORSE = "worse"
    MIXED = "mixed"
    NO_SIGN = "no_sign"
    FOLLOWED = "followed"  # of advice that is judged by its habit alone
    NOT_FOLLOWED = "not_followed"
    TOO_EARLY = "too_early"  # more nights would settle it
    CANNOT_TELL = "cannot_tell"  # they would not


@dataclass(frozen=True)
class Effect:
    size: float
    margin: float  # half of its interval


def verdict_of(effects: Iterable[Effect]) -> Verdict:
    clear = {effect.size > 0 for effect in effects if abs(effect.size) > effect.margin}
    if len(clear) == 1:
        return Verdict.HELPED if True in clear else Verdict.WORSE
    return Verdict.MIXED if clear else Verdict.NO_SIGN


def count(nights: Floats) -> int:
    return int(np.isfinite(nights).sum())


def without_wild(nights: Floats) -> Floats:
    """Pull in a typo or a freak night. It is blind to when a night was, so it favours no side."""
    low, middle, high = np.quantile(nights[np.isfinite(nights)], [0.1, 0.5, 0.9])
    reach = WILD * (high - low) / 2.56  # a normal's middle four fifths span 2.56 deviations
    return nights.clip(middle - reach, middle + reach) if reach else nights
