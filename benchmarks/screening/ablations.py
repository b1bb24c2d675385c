"""What each term of the loss and each length of segment is worth."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.figures import Figure
from insights.methods.activity2vec.encoder import Encoder
from insights.methods.activity2vec.symbols import Segments
from insights.methods.activity2vec.training import Recipe, train
from insights.methods.activity2vec.wear import DAY, HOUR, WEEK
from insights.methods.screening.cohort import LabelledCohort
from insights.methods.screening.screener import person_vectors
from insights.methods.screening.validation import auc, held_out

BOTH, CONDITIONS = ("counts", "steps"), ("apnea", "diabetes", "hypertension")
WHOLE = Recipe()
RECIPES = {
    "the whole model": WHOLE,
    **{
        f"no {term}": replace(WHOLE, **{term: 0}) for term in ("content", "ordinal", "neighbour", "smoothing")
    },
    **{f"adversary {weight}": replace(WHOLE, adversary=weight) for weight in (0, 0.3, 0.6, 1)},
}


def run(cohort: LabelledCohort, days: list[Segments]) -> Iterator[Figure]:
    """The embedding learns from four people in five, and the probe is of the fifth."""
    named = {}
    for name, recipe in RECIPES.items():
        encoder = train(_seen(days), BOTH, recipe)
        named[name], chance = _identified(encoder, days[::5])
        measured = f"AUC {_mean_auc(cohort, encoder, days):.3f}, subject named {named[name]:.1%}"
        yield Figure(f"ablation, {name}", measured)
    without, shipped, strong = (named[name] for name in ("adversary 0", "the whole model", "adversary 1"))
    measured = (
        f"{without:.1%} at λ 0, {shipped:.1%} at {WHOLE.adversary}, {strong:.1%} at 1; chance {chance:.1%}"
    )
    # Judged at the weight that ships, and by more than the probe's noise of a point or two.
    target = f"a tenth fewer named at λ {WHOLE.adversary} than at 0"
    yield Figure("the adversary removes identity", measured, target, shipped <= 0.9 * without)
    for name, length in (("hour", HOUR), ("day", DAY), ("week", WEEK)):
        people = list(cohort.wearers(BOTH, length).values())
        yield Figure(
            f"ablation, {name} segments",
            f"AUC {_mean_auc(cohort, train(_seen(people), BOTH, WHOLE), people):.3f}",
        )


def _seen(people: list[Segments]) -> list[Segments]:
    return [person for number, person in enumerate(people) if number % 5]


def _mean_auc(cohort: LabelledCohort, encoder: Encoder, people: list[Segments]) -> float:
    vectors, labels = person_vectors(encoder, people), (cohort.labels[name] for name in CONDITIONS)
    return float(np.mean([auc(y, held_out(vectors, cohort.traits, y)["activity"]) for y in labels]))


def _identified(encoder: Encoder, people: list[Segments]) -> tuple[float, float]:
    """How often a fresh linear discriminant, shown four days of each person, names them from another.

    It is whitened, so merely shrinking the directions that tell people apart would not fool it.
    """
    weeks = np.array([encoder.embed(p) for p in people if len(p.worn) == 7 and p.worn.min() >= 8 * HOUR])
    shown, hidden, size = weeks[:, :4], weeks[:, 4:], weeks.shape[2]
    centres = shown.mean(1)
    within = np.cov((shown - centres[:, None]).reshape(-1, size).T)
    directions = np.linalg.solve(within + 0.1 * np.trace(within) / size * np.eye(size), centres.T)
    guesses = (hidden @ directions - (centres.T * directions).sum(0) / 2).argmax(2)
    return float((guesses == np.arange(len(weeks))[:, None]).mean()), 1 / len(weeks)
