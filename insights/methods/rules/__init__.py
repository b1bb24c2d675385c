"""N-of-1 rules: summarise each member, fit one prior for the practice, judge each member, draft the rules.

After Pandey, Upadhyay, Nag and Jain (HealthRecSys 2020); docs/methods.md lists each departure. Days and
effects are in each metric's stored unit (devices/metrics.py). Sizes are in deviations, and z in standard
errors.
"""

from insights.methods.rules.drafting import draft_rules, with_verdict
from insights.methods.rules.forecast import expect_next_night
from insights.methods.rules.judging import RuleVerdict, judge
from insights.methods.rules.pooling import fit_prior
from insights.methods.rules.summary import summarise

__all__ = [
    "RuleVerdict",
    "draft_rules",
    "expect_next_night",
    "fit_prior",
    "judge",
    "summarise",
    "with_verdict",
]
