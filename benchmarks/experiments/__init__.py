"""Follow-ups and experiments, on made-up nights and then on those of three cohorts."""

from collections.abc import Iterator

import numpy as np

from benchmarks.experiments.follow_ups import follow_up_figures
from benchmarks.experiments.people import cohort_figures
from benchmarks.experiments.randomised import experiment_figures
from benchmarks.experiments.worlds import WORLDS, drift_figure, made_up
from benchmarks.figures import Figure


def run() -> Iterator[Figure]:
    for world in WORLDS:
        yield drift_figure(world.name, made_up(world, 200, 140, np.random.default_rng(0))[0])
    yield from follow_up_figures()
    yield from experiment_figures()
    yield from cohort_figures()
