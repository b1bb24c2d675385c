"""A cohort's AUC says nothing of steps that are unlike the cohort's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from devices.daytable import Floats

# These values were chosen by judgement, so that real watch wearers fall within a cohort that wore hip
# sensors.
FEWEST_STEPS = 8
MARGIN = 1.5  # on the distance within which 99% of the cohort lie


def like_a_watch(steps: NDArray[Any]) -> NDArray[Any]:
    """A hip sensor counts every shuffle and a watch does not, so a minute with only a few steps has none."""
    return np.where(steps < FEWEST_STEPS, 0, steps)


@dataclass(frozen=True)
class Extent:
    """The region of the embedding that a cohort fills: an ellipsoid."""

    centre: Floats
    shape: Floats

    @classmethod
    def of(cls, vectors: Floats) -> "Extent":
        centre, spread = vectors.mean(0), np.cov(vectors.T)
        # The fewer the people, the less their spread says about the next person's.
        shape = np.linalg.inv(spread + np.trace(spread) / len(vectors) * np.eye(len(spread)))
        return cls(centre, shape / (MARGIN * np.quantile(cls(centre, shape).distances(vectors), 0.99)) ** 2)

    def distances(self, vectors: Floats) -> Floats:
        """Over 1 is outside."""
        offsets = vectors - self.centre
        return np.asarray(np.sqrt((offsets @ self.shape * offsets).sum(1)))
