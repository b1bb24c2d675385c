"""The prior: how long this member's nights are when they wake at about this time."""

from collections.abc import Sequence

import numpy as np

from devices.daytable import Floats
from insights.catalogue.contexts import WEEKEND_NIGHTS
from insights.methods.bedtime.nights import DAY, LENGTHS, Confirmed, Night, clock_gap

# Round guesses, chosen with the bedtime benchmarks in view (docs/figures.md).
USUAL_LENGTH = 480  # minutes in bed, before anything is known
USUAL_SPREAD, SPREAD_NIGHTS = 50, 3  # minutes, and how many nights that guess is worth
GUESS_NIGHTS = 0.5  # what the usual length, or the roster's, is worth
# Waking an hour late is taken to be half a lie-in and half a late night, until the member shows otherwise.
LIE_IN, LIE_IN_SPREAD = 0.5, 0.25
WEEKEND_SPREAD = 25  # minutes by which Friday and Saturday nights may differ
HALF_LIFE = 21  # confirmed nights
ALIKE = 240  # minutes between wake times, beyond which nights are of another shift
TAILS = 4  # degrees of freedom of Student's t: an odd night is hours out, not minutes


def habit(night: Night, history: Sequence[Confirmed]) -> Floats:
    """The log probability of each minute of the window, up to a constant."""
    centre, spread = _expected_length(night, history)
    return np.asarray(-(TAILS + 1) / 2 * np.log1p(((LENGTHS - centre) / spread) ** 2 / TAILS))


def _expected_length(night: Night, history: Sequence[Confirmed]) -> tuple[float, float]:
    """A robust Bayesian regression on the wake time and the weekend, centred on tonight."""
    alike = [past for past in history if (past.night.roster is None) == (night.roster is None)]
    woke_later = clock_gap(np.array([_waking(past.night) for past in alike]), _waking(night))
    weekend = np.array([_is_weekend(past.night) - _is_weekend(night) for past in alike])
    design = np.column_stack([np.ones(len(alike)), woke_later, weekend])
    extra = np.array([past.length - _planned_length(past.night) for past in alike])
    relevance = 0.5 ** (np.arange(len(alike))[::-1] / HALF_LIFE) * np.exp(-0.5 * (woke_later / ALIKE) ** 2)

    guess = np.array([LIE_IN * _waking(night) if night.roster else 0, LIE_IN, 0])
    certainty = np.array([GUESS_NIGHTS / USUAL_SPREAD**2, LIE_IN_SPREAD**-2, WEEKEND_SPREAD**-2])
    weights, variance = relevance, float(USUAL_SPREAD**2)
    for _ in range(5):
        covariance = np.linalg.inv(np.diag(certainty) + design.T * weights @ design / variance)
        fit = covariance @ (certainty * guess + design.T * weights @ extra / variance)
        squares = (extra - design @ fit) ** 2 + (design @ covariance * design).sum(axis=1)
        weights = relevance * (TAILS + 1) / (TAILS + squares / variance)
        variance = (SPREAD_NIGHTS * USUAL_SPREAD**2 + weights @ squares) / (SPREAD_NIGHTS + relevance.sum())
    return _planned_length(night) + fit[0], np.sqrt(variance + covariance[0, 0])


def _planned_length(night: Night) -> float:
    return (night.roster[1] - night.roster[0]) % DAY if night.roster else USUAL_LENGTH


def _waking(night: Night) -> float:
    """Rostered nights are compared by how late they woke for their roster, so all shifts teach each other."""
    return float(clock_gap(night.wake, night.roster[1])) if night.roster else night.wake


def _is_weekend(night: Night) -> int:
    return int(not night.roster and night.day.weekday() in WEEKEND_NIGHTS)
