from datetime import date
from statistics import fmean

from coaching.advice.models import Recommendation


def weekdays_of(recommendation: Recommendation) -> frozenset[int]:
    """The days that it is for, with Monday as 0: all, unless it rests on an insight about some of them."""
    facts, evidence = (recommendation.basis.get(part, {}) for part in ("facts", "evidence"))
    if facts.get("kind") != "weekday":
        return frozenset(range(7))
    wanting = min(
        (evidence["a"], evidence["b"]), key=lambda side: recommendation.direction * fmean(side["values"])
    )
    start = date.fromisoformat(evidence["start"]).weekday()
    return frozenset((start + offset) % 7 for offset in wanting["days"])
