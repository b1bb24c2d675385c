"""A yes/no outcome as a risk: how often it follows each side of a habit, in plain counts."""

import numpy as np

from devices.daytable import DayTable
from insights.facts import Risk
from insights.methods.rules.effects import EffectEstimate
from insights.methods.rules.streams import outcome_stream


def risk_of(table: DayTable, estimate: EffectEstimate) -> Risk:
    """The counts are as recorded, so that a member can check them. The rule's effect is the adjusted one."""
    happened, habit = outcome_stream(table, estimate.hypothesis.outcome) == 1, estimate.exposure.stream
    return {
        "more": int(np.count_nonzero(happened & estimate.more)),
        "less": int(np.count_nonzero(happened & estimate.less)),
        "cut": float(habit[estimate.less].max()),
    }
