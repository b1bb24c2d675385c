"""The frozen part of a trained model: all that is needed to embed a new segment."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from insights.methods.activity2vec.losses import Array
from insights.methods.activity2vec.symbols import Segments, Vocabulary, vocabulary

# Chosen by judgement, with the screening benchmarks in view (docs/figures.md).
POWER = 1 / 3  # of a symbol's share, so that rare, brisk minutes count beside the many still ones


@dataclass(frozen=True)
class Encoder:
    channels: tuple[str, ...]
    usual: Array  # by symbol: the mean of its share to the POWER
    weights: Array  # symbols × dimensions

    def embed(self, segments: Segments) -> Array:
        counts = segments.counts.astype(np.float32)
        vectors: Array = np.tanh(departures(counts, vocabulary(self.channels), self.usual) @ self.weights)
        return vectors


def departures(counts: Array, symbols: Vocabulary, usual: Array) -> Array:
    """How far each symbol's share is from the usual. A part of the day with the device off says nothing."""
    shares, weight = _shares(counts, symbols)
    return (shares - usual) * weight


def usual_shares(people: Sequence[Segments], symbols: Vocabulary) -> Array:
    total, weights = np.zeros((2, len(symbols.group)), np.float32)
    for person in people:
        shares, weight = _shares(person.counts.astype(np.float32), symbols)
        total += (shares * weight).sum(0)
        weights += weight.sum(0)
    usual: Array = total / np.maximum(weights, 1e-6)
    return usual


def _shares(counts: Array, symbols: Vocabulary) -> tuple[Array, Array]:
    totals = symbols.totals(counts)
    return (counts / np.maximum(totals, 1)) ** POWER, np.sqrt(totals / totals.max(1, keepdims=True))
