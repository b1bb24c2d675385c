"""What an experiment's shared result does to advice in the plan."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from coaching.trials.models import Experiment
from insights.catalogue.levers import BETTER
from insights.methods.plan import Advice
from insights.methods.trials.effect import Verdict


def as_tested(advice: Advice, released_at: datetime, results: Sequence[Experiment]) -> Advice | None:
    """`results` are newest first. None for advice that made things worse, unless it was sent since."""
    lever = advice.lever and advice.lever.key
    own = [each for each in results if each.lever_key == lever and each.verdict != Verdict.CANNOT_TELL]
    if any(each.verdict == Verdict.WORSE and each.shared_at and each.shared_at > released_at for each in own):
        return None
    if not (result := next((each for each in own if each.outcome == advice.outcome), None)):
        return advice
    if result.verdict != Verdict.HELPED:
        return replace(advice, facts={}, evidence={})  # the step stays, and promises nothing
    effect, healthy = result.result["effect"], result.direction
    size = healthy * BETTER[result.outcome] * effect["size"]  # as a rule has it: for more of the habit
    usual = result.target - healthy if result.usual is None else result.usual
    worse, better = ("less", "more") if healthy > 0 else ("more", "less")
    facts = {
        "tested": result.pk,
        "effect": size,
        "low": size - effect["margin"],
        "high": size + effect["margin"],
        "probability": 1,
        worse: {"mean": usual},
        better: {"mean": result.target},
    }
    evidence = {"contexts": [], "good": 0, "other_outcomes": advice.evidence.get("other_outcomes", [])}
    return replace(advice, facts=facts, evidence=evidence)
