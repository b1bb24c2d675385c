"""What an experiment's shared result does to advice in the plan."""

from collections.abc import Sequence
from dataclasses import replace

from coaching.trials.models import Experiment
from insights.catalogue.outcomes import BETTER
from insights.facts import EffectFacts
from insights.methods.plan import Advice
from insights.methods.trials.effect import Verdict


def as_tested(advice: Advice, results: Sequence[Experiment]) -> Advice:
    """`results` are newest first."""
    lever = advice.lever and advice.lever.key
    own = [each for each in results if each.lever_key == lever and each.verdict != Verdict.CANNOT_TELL]
    if not (result := next((each for each in own if each.outcome == advice.outcome), None)):
        return advice
    if result.verdict != Verdict.HELPED:
        return replace(advice, facts=None, evidence={})  # the step stays, and promises nothing
    effect, healthy = result.result["effect"], result.direction
    size = healthy * BETTER[result.outcome] * effect["size"]  # as a rule has it: for more of the habit
    usual = result.target - healthy if result.usual is None else result.usual
    less, more = (usual, result.target) if healthy > 0 else (result.target, usual)
    facts: EffectFacts = {
        "effect": size,
        "low": size - effect["margin"],
        "high": size + effect["margin"],
        "probability": 1,
        "less": {"mean": less},
        "more": {"mean": more},
    }
    evidence = {"contexts": [], "good": 0, "other_outcomes": advice.evidence.get("other_outcomes", [])}
    return replace(advice, facts=facts, evidence=evidence, tested=True)
