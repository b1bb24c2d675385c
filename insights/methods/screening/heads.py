"""From a person's vector and traits to the chance of one condition."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from devices.daytable import Floats
from insights.methods.screening.logistic import FREE, fit, fit_likeliest

ACTIVITY, TRAITS, ALL = INPUTS = ("activity", "traits", "all")
# Chosen by judgement, with the screening benchmarks in view (docs/figures.md).
PENALTIES = (0.1, 0.5, 2.5, 12.0, 60.0)  # for vectors with a mean squared length of 1
TAUGHT_PENALTY = 0.1


@dataclass(frozen=True)
class Heads:
    usual: Floats  # stands in for a trait that is unknown
    weights: Floats  # INPUTS × (1, traits, vector)

    def chances(self, vectors: Floats, traits: Floats) -> dict[str, Floats]:
        design = np.column_stack([_trait_terms(traits, self.usual), vectors])
        return dict(zip(INPUTS, expit(self.weights @ design.T), strict=True))


def fit_heads(vectors: Floats, traits: Floats, labels: Floats) -> Heads:
    """Labels are 1, 0 or NaN.

    Cases are few, but everyone has an age, a sex and a BMI. So the activity head first learns to imitate the
    risk that those give, from everyone, and then the labels correct it. In use it reads activity alone.
    """
    usual = np.nansum(traits, 0) / np.maximum(np.isfinite(traits).sum(0), 1)
    centre, size = vectors.mean(0), max(np.sqrt(vectors.var(0).sum()), 1e-6)
    terms, scores = _trait_terms(traits, usual), (vectors - centre) / size
    known, width = np.isfinite(labels), scores.shape[1]
    y, on_traits = labels[known], np.array([FREE, 1, 1, 1, 1])
    by_traits, _ = fit(terms[known], y, on_traits)

    moving = np.column_stack([terms[:, 0], scores])
    taught, _ = fit(moving, expit(terms @ by_traits), np.r_[FREE, np.full(width, TAUGHT_PENALTY)])
    by_activity = fit_likeliest(moving[known], y, [np.r_[FREE, np.full(width, p)] for p in PENALTIES], taught)

    both, alone = np.column_stack([terms, scores])[known], np.r_[by_traits, np.zeros(width)]
    by_all = fit_likeliest(both, y, [np.r_[on_traits, np.full(width, p)] for p in PENALTIES], alone)

    fitted = np.array([np.insert(by_activity, 1, np.zeros(4)), alone, by_all])
    intercepts, trait_slopes, score_slopes = fitted[:, 0], fitted[:, 1:5], fitted[:, 5:]
    on_vector = score_slopes / size
    return Heads(usual, np.column_stack([intercepts - on_vector @ centre, trait_slopes, on_vector]))


def _trait_terms(traits: Floats, usual: Floats) -> Floats:
    """An intercept, and four terms of about unit size. A trait that nobody had is left out."""
    age, male, bmi = np.where(np.isnan(traits), usual, traits).T
    age = (age - 50) / 20 if usual[0] else np.zeros(len(age))
    heavy = 5 * np.log(bmi / usual[2]) if usual[2] else 0 * bmi
    return np.column_stack([np.ones(len(age)), age, age**2, male, heavy])
