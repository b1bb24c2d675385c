"""What activity2vec is set against. Each scores the `test` people from the labels of the `train`."""

import warnings
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.special import ndtri
from sklearn.neural_network import MLPClassifier  # type: ignore[import-untyped]

from devices.daytable import Flags, Floats
from insights.methods.activity2vec.wear import worn
from insights.methods.screening.cohort import LabelledCohort
from insights.methods.screening.logistic import FREE, fit_likeliest

BANDS = (1, 100, 760, 2020, 6000)  # counts a minute: the usual cut points of a hip ActiGraph
LETTERS, WORD, BIN_MINUTES = 4, 4, 15


def hand_made(cohort: LabelledCohort) -> Floats:
    """Volume, intensity, fragmentation and rhythm, standardised."""
    rows = []
    for counts, steps in zip(cohort.minutes["counts"], cohort.minutes["steps"], strict=True):
        on = worn({"counts": counts, "steps": steps})
        counts, steps = counts * on * 1.0, steps * on * 1.0
        active, hourly = counts[on] >= 100, counts.reshape(-1, 24, 60).mean(2)
        day, flat = hourly.mean(0), hourly.ravel()
        rhythm = day @ np.exp(2j * np.pi * np.arange(24) / 24) / day.sum()
        rows.append(
            [
                *np.log1p([counts[on].mean(), counts[on].std(), counts.sum(1).std(), steps[on].mean()]),
                *np.log1p([np.sort(steps)[:, -30:].mean(), *np.percentile(counts[on], [50, 90, 99])]),
                *np.sqrt(np.bincount(np.digitize(counts[on], BANDS), minlength=len(BANDS) + 1) / on.sum()),
                (active[:-1] & ~active[1:]).sum() / max(active.sum(), 1),
                (~active[:-1] & active[1:]).sum() / max((~active).sum(), 1),
                day.var() / flat.var(),  # interdaily stability
                (np.diff(flat) ** 2).mean() / flat.var(),  # intradaily variability
                *(rhythm.real, rhythm.imag, on.mean()),
                *day.reshape(4, 6).sum(1) / day.sum(),
            ]
        )
    features = np.array(rows)
    standard: Floats = (features - features.mean(0)) / features.std(0)
    return standard


def logistic(features: Floats, labels: Floats, train: Flags, test: Flags) -> Floats:
    design = np.column_stack([np.ones(len(features)), features])
    penalties = [np.r_[FREE, np.full(features.shape[1], p)] for p in (1, 4, 16, 64, 256)]
    weights = fit_likeliest(design[train], labels[train], penalties, np.zeros(design.shape[1]))
    return np.asarray(design[test] @ weights)


def sax_words(cohort: LabelledCohort) -> NDArray[Any]:
    """Each person's counts of SAX words over sliding hours, with repeats in a row counted once."""
    bags = []
    for counts in cohort.minutes["counts"]:
        windows = sliding_window_view(counts.reshape(-1, BIN_MINUTES).mean(1), WORD)
        standard = (windows - windows.mean(1, keepdims=True)) / (windows.std(1, keepdims=True) + 1e-9)
        words = np.digitize(standard, ndtri(np.arange(1, LETTERS) / LETTERS)) @ LETTERS ** np.arange(WORD)
        bags.append(np.bincount(words[np.diff(words, prepend=-1) != 0], minlength=LETTERS**WORD))
    return np.array(bags)


def sax_vsm(bags: NDArray[Any], labels: Floats, train: Flags, test: Flags) -> Floats:
    """Cosine to each class's tf-idf vector. The idf is smoothed: with two classes it would be all zeros."""
    classes = np.array([bags[train & (labels == label)].sum(0) for label in (0, 1)])
    weights = np.log1p(classes) * np.log1p(2 / np.maximum((classes > 0).sum(0), 1))
    weights /= np.linalg.norm(weights, axis=1, keepdims=True) + 1e-9
    scores: Floats = bags[test] @ (weights[1] - weights[0]) / np.linalg.norm(bags[test], axis=1)
    return scores


def supervised(inputs: Floats, labels: Floats, train: Flags, test: Flags) -> Floats:
    """The encoder's shape on the encoder's inputs, but trained by the labels alone."""
    network = MLPClassifier((100,), "tanh", alpha=0.3, batch_size=64, max_iter=20, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # it is stopped early on purpose
        network.fit(inputs[train].astype(np.float32), labels[train])
    scores: Floats = network.predict_proba(inputs[test])[:, 1]
    return scores
