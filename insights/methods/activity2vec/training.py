"""Minimise Ls + β·Lo + Lnc + η·Lr + λ·La, while a discriminator learns in turn to name the subject."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np

from insights.methods.activity2vec import losses
from insights.methods.activity2vec.encoder import Encoder, departures, usual_shares
from insights.methods.activity2vec.losses import Array
from insights.methods.activity2vec.symbols import LEVELS, Ints, Segments, vocabulary

Weights = dict[str, Array]
# These values were chosen by judgement, with the screening benchmarks in view (docs/figures.md).
RUN, RUNS_A_BATCH = 7, 48  # a batch is made of runs of consecutive segments, so that it holds neighbours
EPOCHS, MOST_UPDATES = 60, 700
RATE, DISCRIMINATOR_RATE = 0.005, 0.05
VALUES_A_SEGMENT = 100  # how many of a segment's symbols Ls counts, whatever its length


@dataclass(frozen=True)
class Recipe:
    """Starting values: the slides' text gives none, so these are not confirmed to be the authors'."""

    dimensions: int = 100
    content: float = 1.0
    ordinal: float = 0.5  # β
    neighbour: float = 1.0
    smoothing: float = 0.25  # η
    adversary: float = 0.05  # λ


class Batch(NamedTuple):
    inputs: Array
    seen: Array
    expected: Array
    near: Array
    who: Ints


def train(people: Sequence[Segments], channels: tuple[str, ...], recipe: Recipe) -> Encoder:
    """The same segments always give the same model."""
    symbols, random = vocabulary(channels), np.random.default_rng(0)
    usual = usual_shares(people, symbols)
    weights = starting_weights(len(usual), recipe.dimensions, random)
    discriminator: Weights = {"subjects": np.zeros((len(people), recipe.dimensions), np.float32)}
    model_steps, discriminator_steps = Adam(weights), Adam(discriminator)
    updates = min(MOST_UPDATES, EPOCHS * ceil(sum(len(p.counts) for p in people) / (RUN * RUNS_A_BATCH)))
    for done, batch in enumerate(islice(batches(people, channels, usual, random), updates)):
        _, slopes = objective(weights | discriminator, batch, symbols.rank, recipe)
        model_steps.take(slopes, RATE * min(1, 2 - 2 * done / updates))
        if recipe.adversary:
            discriminator_steps.take(slopes, DISCRIMINATOR_RATE)
    return Encoder(channels, usual, weights["encoder"])


def starting_weights(symbols: int, dimensions: int, random: np.random.Generator) -> Weights:
    weights = {
        "encoder": random.normal(0, 0.02, (symbols, dimensions)),
        "values": random.normal(0, 0.02, (symbols, dimensions)),
        "axis": random.normal(0, 0.1, dimensions),
        "gaps": np.zeros(LEVELS - 1),
        "context": np.eye(dimensions),
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}


def objective(weights: Weights, batch: Batch, rank: Ints, recipe: Recipe) -> tuple[float, Weights]:
    """The total loss and its gradients. That for "subjects" is of the discriminator's own loss."""
    vectors = np.tanh(batch.inputs @ weights["encoder"])
    ls, by_content, d_values = losses.content(vectors, weights["values"], batch.seen, batch.expected)
    lo, d_ranked, d_axis, d_gaps = losses.ordinal(weights["values"], weights["axis"], weights["gaps"], rank)
    lnc, by_neighbour, d_context = losses.neighbour(vectors, weights["context"], batch.near)
    lr, by_smoothing = losses.smoothing(vectors, batch.near)
    total = recipe.content * ls + recipe.ordinal * lo + recipe.neighbour * lnc + recipe.smoothing * lr
    d_vectors = (
        recipe.content * by_content + recipe.neighbour * by_neighbour + recipe.smoothing * by_smoothing
    )
    slopes = {
        "values": recipe.content * d_values + recipe.ordinal * d_ranked,
        "axis": recipe.ordinal * d_axis,
        "gaps": recipe.ordinal * d_gaps,
        "context": recipe.neighbour * d_context,
    }
    if recipe.adversary:
        ld, by_subject, slopes["subjects"] = losses.identification(vectors, weights["subjects"], batch.who)
        total -= recipe.adversary * ld
        d_vectors -= recipe.adversary * by_subject
    return total, slopes | {"encoder": batch.inputs.T @ (d_vectors * (1 - vectors**2))}


def batches(
    people: Sequence[Segments], channels: tuple[str, ...], usual: Array, random: np.random.Generator
) -> Iterator[Batch]:
    symbols = vocabulary(channels)
    overall = np.sum([person.counts.sum(0) for person in people], axis=0)
    noise = (overall / np.maximum(symbols.totals(overall), 1)).astype(np.float32)
    runs = [
        (who, person.where(slice(start, start + RUN)))
        for who, person in enumerate(people)
        for start in range(0, len(person.counts), RUN)
    ]
    while True:
        chosen = [runs[i] for i in random.choice(len(runs), min(RUNS_A_BATCH, len(runs)), replace=False)]
        who = np.concatenate([np.full(len(run.counts), who) for who, run in chosen])
        position = np.concatenate([run.position for _, run in chosen])
        counts = np.concatenate([run.counts for _, run in chosen], dtype=np.float32)
        near = ((who[:, None] == who) & (np.abs(position[:, None] - position) == 1)).astype(np.float32)
        seen = counts * (VALUES_A_SEGMENT / counts.sum(1).mean())
        yield Batch(
            inputs=departures(counts, symbols, usual),
            seen=seen,
            expected=symbols.totals(seen) * noise,  # only for the minutes that the device was on
            near=near / np.maximum(near.sum(1, keepdims=True), 1),
            who=who,
        )


class Adam:
    """Kingma and Ba's optimiser. It changes the weights in place."""

    def __init__(self, weights: Weights) -> None:
        self.weights, self.taken = weights, 0
        self.moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in weights.items()}

    def take(self, slopes: Weights, rate: float) -> None:
        self.taken += 1
        rate *= (1 - 0.999**self.taken) ** 0.5 / (1 - 0.9**self.taken)
        for name, (mean, square) in self.moments.items():
            mean += 0.1 * (slopes[name] - mean)
            square += 0.001 * (slopes[name] ** 2 - square)
            self.weights[name] -= rate * mean / (np.sqrt(square) + 1e-8)
