"""How well the heads do for people whose labels they have not seen."""

from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from devices.daytable import Floats
from insights.methods.screening.heads import INPUTS, fit_heads

# These values were chosen by judgement.
FOLDS = 5
FLAGGED = 0.2  # the share of the cohort that scores high enough to be pointed out


class Merit(TypedDict):
    auc: float
    low: float  # with `high`, bounds 95%
    high: float
    threshold: float
    precision: float  # the share of those over the threshold who had the condition
    missed: float  # the share of those with the condition who were under it


def folds_of(labels: Floats, folds: int = FOLDS) -> NDArray[np.int64]:
    """A fold for each person, with the cases dealt out evenly."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    place: NDArray[np.int64] = np.argsort(shuffled[np.argsort(labels[shuffled], kind="stable")])
    return place % folds


def held_out(vectors: Floats, traits: Floats, labels: Floats, folds: int = FOLDS) -> dict[str, Floats]:
    fold, chances = folds_of(labels, folds), {inputs: np.zeros(len(labels)) for inputs in INPUTS}
    for number in range(folds):
        out = fold == number
        heads = fit_heads(vectors[~out], traits[~out], labels[~out])
        for inputs, chance in heads.chances(vectors[out], traits[out]).items():
            chances[inputs][out] = chance
    return chances


def auc(labels: Floats, scores: Floats) -> float:
    return float(_placements(scores[labels == 1], scores[labels == 0]).mean())


def merit(labels: Floats, chances: Floats) -> Merit:
    """The interval is DeLong's."""
    cases, others = chances[labels == 1], chances[labels == 0]
    variance = sum(_placements(a, b).var(ddof=1) / len(a) for a, b in ((cases, others), (others, cases)))
    area, margin = auc(labels, chances), 1.96 * float(np.sqrt(variance))
    threshold = float(np.quantile(np.r_[cases, others], 1 - FLAGGED))
    hits, false = int((cases >= threshold).sum()), int((others >= threshold).sum())
    return Merit(
        auc=area,
        low=max(area - margin, 0),
        high=min(area + margin, 1),
        threshold=threshold,
        precision=hits / (hits + false),
        missed=1 - hits / len(cases),
    )


def _placements(these: Floats, those: Floats) -> NDArray[Any]:
    """For each of these, the share of those below it. A tie counts half."""
    ordered = np.sort(those)
    return (
        (np.searchsorted(ordered, these, "left") + np.searchsorted(ordered, these, "right")) / 2 / len(those)
    )
