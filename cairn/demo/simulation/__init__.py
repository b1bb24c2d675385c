"""Made-up people: cohorts whose true effects are known, and believable members for the demo."""

from cairn.demo.simulation.cohorts import Cohort, World, simulate
from cairn.demo.simulation.people import made_up_days, made_up_member

__all__ = ["Cohort", "World", "made_up_days", "made_up_member", "simulate"]
