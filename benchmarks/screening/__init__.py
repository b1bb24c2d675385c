"""activity2vec on NHANES 2005-06 and Depresjon, and planted changes of routine."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.figures import Figure, reference
from benchmarks.practice import empty_practice
from benchmarks.screening import ablations, baselines, routine_changes
from benchmarks.screening.ablations import BOTH, CONDITIONS
from devices.daytable import Flags, Floats
from insights.methods.activity2vec.encoder import departures, usual_shares
from insights.methods.activity2vec.symbols import Segments, vocabulary
from insights.methods.activity2vec.training import Recipe, train
from insights.methods.screening.cohort import LabelledCohort, read_cohort
from insights.methods.screening.heads import fit_heads
from insights.methods.screening.screener import person_vectors
from insights.methods.screening.validation import FOLDS, auc

SHARES = (0.1, 0.3, 1.0)
HAND_MADE, TAUGHT = "hand-made features", "hand-made features under activity2vec's head"
BY_SHARE = ("activity2vec", "labelled people only", "SAX-VSM", "supervised")


def run() -> Iterator[Figure]:
    yield from _training()  # first: a child's peak memory starts from its parent's
    cohort = read_cohort(reference("cohorts", "nhanes"), labelled=True)
    days = list(cohort.wearers(BOTH).values())
    yield from _comparisons(_cross_validate(cohort, days))
    yield from ablations.run(cohort, days)
    yield _depresjon()
    yield from routine_changes.run()


def _training() -> Iterator[Figure]:
    with empty_practice() as practice:
        command = practice.command("screening", "train", reference("cohorts", "nhanes"))
        with subprocess.Popen(command, env=practice.environment, stdout=subprocess.PIPE, text=True) as child:
            _, status, used = os.wait4(child.pid, 0)
            printed = child.communicate()[0]
    seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
    met = status == 0 and seconds < 180 and megabytes < 2048
    yield Figure(
        "training on the whole cohort", f"{seconds:.0f} CPU s, {megabytes:.0f} MB", "180 s, 2 GB", met
    )
    for line in printed.splitlines():
        if line.startswith("steps "):
            yield Figure("a watch's inputs: steps / age, sex and BMI / all", " ".join(line.split()[1:]))


def _cross_validate(
    cohort: LabelledCohort, days: list[Segments]
) -> dict[tuple[str, float, str], list[float]]:
    """Each fold's AUC by method, share of labels and condition. No embedding sees its test people."""
    random, traits = np.random.default_rng(0), cohort.traits
    fold, turn = random.permutation(len(days)) % FOLDS, random.random(len(days))
    made, words, inputs = baselines.hand_made(cohort), baselines.sax_words(cohort), _encoder_inputs(days)
    aucs = defaultdict(list)
    for test in (fold == number for number in range(FOLDS)):
        vectors = _embedded(days, ~test, BOTH)
        for share in SHARES:
            given = ~test & (turn < share)
            alone = vectors if share == 1 else _embedded(days, given, BOTH)
            for condition, truth in cohort.labels.items():
                y = np.where(given, truth, np.nan)
                known = np.isfinite(y)
                if not (y == 1).any():
                    continue
                scores = fit_heads(vectors[~test], traits[~test], y[~test]).chances(
                    vectors[test], traits[test]
                )
                scores |= {
                    "activity2vec": scores["activity"],
                    "labelled people only": _activity(alone, traits, y, given, test),
                    "SAX-VSM": baselines.sax_vsm(words, y, known, test),
                    "supervised": baselines.supervised(inputs, y, known, test),
                    HAND_MADE: baselines.logistic(made, y, known, test),
                    TAUGHT: _activity(made, traits, y, ~test, test),
                }
                for method, score in scores.items():
                    aucs[method, share, condition].append(auc(truth[test], score))
    return aucs


def _comparisons(aucs: dict[tuple[str, float, str], list[float]]) -> Iterator[Figure]:
    def mean(method: str, share: float = 1) -> float:
        return float(np.mean([aucs[method, share, condition] for condition in CONDITIONS]))

    for method in ("activity2vec", HAND_MADE, TAUGHT, "traits", "all"):
        each = ", ".join(f"{c} {np.mean(aucs[method, 1, c]):.3f}" for c in (*CONDITIONS, "insomnia"))
        yield Figure(f"AUC, {method}", each)
    ours, theirs = mean("activity2vec"), mean(HAND_MADE)
    measured = f"{ours:.3f} against {theirs:.3f} hand-made ({mean(TAUGHT):.3f} under the same head)"
    yield Figure("activity only, mean AUC", measured, "0.03 above hand-made", ours - theirs >= 0.03)
    measured = f"{mean('all'):.3f} against {mean('traits'):.3f}"
    yield Figure("with age, sex and BMI", measured, "above those alone", mean("all") > mean("traits"))
    for share in SHARES:
        yield Figure(f"{share:.0%} of the labels", ", ".join(f"{m} {mean(m, share):.3f}" for m in BY_SHARE))


def _depresjon() -> Figure:
    """Leaving one person out at a time, from the embedding too."""
    cohort = read_cohort(reference("cohorts", "depresjon"), labelled=True)
    days, truth = list(cohort.wearers(("counts",)).values()), cohort.labels["depression"]
    said = np.zeros(len(days), bool)
    for out in np.eye(len(days), dtype=bool):
        said[out] = _activity(_embedded(days, ~out, ("counts",)), cohort.traits, truth, ~out, out) >= 0.5
    f1, mcc = 2 * truth[said].sum() / (truth.sum() + said.sum()), np.corrcoef(truth, said)[0, 1]
    return Figure("Depresjon, by person", f"F1 {f1:.2f}, MCC {mcc:.2f}", "report beside 0.73 and 0.44")


def _embedded(days: list[Segments], learn_from: Flags, channels: tuple[str, ...]) -> Floats:
    return person_vectors(train([days[i] for i in np.flatnonzero(learn_from)], channels, Recipe()), days)


def _activity(vectors: Floats, traits: Floats, labels: Floats, given: Flags, test: Flags) -> Floats:
    heads = fit_heads(vectors[given], traits[given], labels[given])
    return heads.chances(vectors[test], traits[test])["activity"]


def _encoder_inputs(days: list[Segments]) -> Floats:
    symbols = vocabulary(BOTH)
    usual = usual_shares(days, symbols)
    return np.array([np.average(departures(p.counts * 1.0, symbols, usual), 0, p.worn) for p in days])
