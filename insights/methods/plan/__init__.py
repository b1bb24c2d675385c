"""Tonight's plan: the best few things that a member can still do, out of what their coach approved.

After Pandey, Upadhyay, Nag and Jain (HealthRecSys 2020); docs/methods.md lists each departure. Moments are
in UTC, spans in minutes, and targets and gains in each metric's stored unit.
"""

from insights.methods.plan.choosing import Plan, Step, make_plan
from insights.methods.plan.situation import Advice, Situation

__all__ = ["Advice", "Plan", "Situation", "Step", "make_plan"]
