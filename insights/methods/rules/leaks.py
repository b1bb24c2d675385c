"""Take out of one lever's evidence what the practice knows that its companions do.

A member's own regression adjusts for other habits only lightly, or a short history would show nothing. So
where exercise works, a little of it leaks into steps, and pooling would find that little in everyone. The
practice's mean effects say how much to take back.
"""

from collections.abc import Mapping

import numpy as np

from devices.daytable import Floats
from insights.methods.rules.evidence import Evidence

# These values were chosen by judgement, with the rules' benchmarks in view (docs/figures.md).
DOUBT = 120  # nights' worth of belief in no effect, so that a small practice corrects little
ROUNDS = 10


def mean_effects(evidence: Evidence) -> dict[str, float]:
    """Each pool's mean size of effect, in the safe direction, net of what the others leak into it."""
    roots, means = np.sqrt(evidence.information[:, 0]), np.zeros(len(evidence.names))
    pools = evidence.rows_by_pool()
    for _ in range(ROUNDS):
        for rows in pools.values():
            net = evidence.z[rows, 0] - np.vecdot(evidence.leaks[rows], means[evidence.companions[rows]])
            root = roots[rows]
            means[evidence.pools[rows[0]]] = root @ net / (root @ root + DOUBT)
    return dict(sorted(zip(evidence.names, means.round(4).tolist(), strict=True)))


def corrected_z(evidence: Evidence, means: Mapping[str, float]) -> Floats:
    by_number = np.array([means.get(name, 0.0) for name in evidence.names])
    z: Floats = evidence.z - np.vecdot(evidence.leaks, by_number[evidence.companions])[:, None]
    return z
