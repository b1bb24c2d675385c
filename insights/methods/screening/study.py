"""Learn from a whole cohort, and score another."""

from collections.abc import Callable, Iterator
from itertools import compress
from typing import Any

import numpy as np

from devices.daytable import Floats
from insights.methods.activity2vec.training import Recipe, train
from insights.methods.screening.cohort import BadCohort, LabelledCohort
from insights.methods.screening.heads import ACTIVITY, ALL, fit_heads
from insights.methods.screening.likeness import Extent
from insights.methods.screening.screener import Screener, person_vectors
from insights.methods.screening.validation import held_out, merit

Score = tuple[str, str, str, float]  # id, condition, inputs and probability
NAMED = 5  # how many ids a message lists
# Chosen by judgement.
FEWEST_CASES = 10  # and as many people without the condition
# The best first. Each gets its own model and its own AUCs, since a watch gives only steps.
CHANNEL_SETS = (("counts", "steps"), ("counts",), ("steps",))


def channel_sets(cohort: LabelledCohort) -> list[tuple[str, ...]]:
    return [channels for channels in CHANNEL_SETS if cohort.minutes.keys() >= set(channels)]


def learn(cohort: LabelledCohort, channels: tuple[str, ...]) -> tuple[Screener, dict[str, Any]]:
    """The model and its card. Everyone shapes the embedding, with labels or without."""
    wearers = cohort.wearers(channels)
    people, rows = list(wearers.values()), list(wearers)
    traits = cohort.traits[rows]
    labels = {
        condition: y
        for condition, column in cohort.labels.items()
        if min(((y := column[rows]) == 1).sum(), (y == 0).sum()) >= FEWEST_CASES
    }
    if not labels:
        raise BadCohort(
            f"No condition in labels.csv has {FEWEST_CASES} people with it and {FEWEST_CASES} without, "
            f"among those with any {' and '.join(channels)}."
        )
    encoder = train(people, channels, Recipe())
    vectors = person_vectors(encoder, people)
    ages, sexes = (column[np.isfinite(column)] for column in traits.T[:2])
    card = {
        "people": len(people),
        "days": round(float(np.median([len(person.counts) for person in people]))),
        "ages": [ages.min(), ages.max()] if len(ages) else None,
        "female": 1 - sexes.mean() if len(sexes) else None,
        "conditions": [
            {
                "name": condition,
                "labelled": int(np.isfinite(y).sum()),
                "cases": int((y == 1).sum()),
                **{inputs: merit(y, chances) for inputs, chances in held_out(vectors, traits, y).items()},
            }
            for condition, y in labels.items()
        ],
    }
    heads = {name: fit_heads(vectors, traits, y) for name, y in labels.items()}
    return Screener(encoder, Extent.of(vectors), heads), card


def score(screeners: list[Screener], cohort: LabelledCohort, say: Callable[[str], None]) -> list[Score]:
    """Each person by the first of `screeners` whose channels worked for them."""
    scores: dict[int, list[Score]] = {}

    def mention(who: str, rows: list[int]) -> None:
        if rows:
            some = ", ".join(cohort.ids[row] for row in rows[:NAMED]) + ("…" if len(rows) > NAMED else "")
            say(f"{who}: {len(rows):,} (seqn {some}).")

    for screener in screeners:
        if not (wearers := cohort.wearers(channels := screener.encoder.channels, but=scores)):
            continue
        vectors, rows = person_vectors(screener.encoder, list(wearers.values())), list(wearers)
        scores |= {row: [*_scores(screener, cohort, row, v)] for row, v in zip(rows, vectors, strict=True)}
        mention(f"Scored by {' and '.join(channels)}", rows)
        strangers = list(compress(rows, screener.strangers(vectors)))
        mention("Of those, unlike any that the model learnt from, so that its AUCs do not hold", strangers)
    if not scores:
        raise BadCohort("Nobody in minutes.npz has any movement that the model can read.")
    unknown, best = [row for row in range(len(cohort.ids)) if row not in scores], screeners[0]
    scores |= {row: [*_scores(best, cohort, row, best.extent.centre)] for row in unknown}
    mention("With no usable minutes, so scored as if their activity were average", unknown)
    return [line for row in sorted(scores) for line in scores[row]]


def _scores(screener: Screener, cohort: LabelledCohort, row: int, vector: Floats) -> Iterator[Score]:
    """`all` needs at least one of age, sex and BMI."""
    traits = cohort.traits[row]
    for condition, by_inputs in screener.chances(vector[None], traits[None]).items():
        for inputs in (ACTIVITY, ALL) if np.isfinite(traits).any() else (ACTIVITY,):
            yield cohort.ids[row], condition, inputs, float(by_inputs[inputs][0])
