from datetime import date
from statistics import fmean

from coaching.advice.models import Recommendation
from insights.facts import is_insight


def weekdays_of(recommendation: Recommendation) -> frozenset[int]:
    """The days that it is for, with Monday as 0: all, unless it rests on an insight about some of them."""
    if not is_insight(facts := recommendation.facts) or facts["kind"] != "weekday":
        return frozenset(range(7))
    evidence = recommendation.basis["evidence"]
    wanting = min(
        (evidence["a"], evidence["b"]), key=lambda side: recommendation.direction * fmean(side["values"])
    )
    start = date.fromisoformat(evidence["start"]).weekday()
    return frozenset((start + offset) % 7 for offset in wanting["days"])
