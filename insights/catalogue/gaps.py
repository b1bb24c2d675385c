"""Where an insight finds the member wanting, and how far one step takes them."""

from dataclasses import dataclass
from statistics import fmean

from insights.catalogue.measurements import MEASUREMENTS, Measurement
from insights.drafts import Json
from insights.facts import InsightFacts

STEPS_A_MINUTE = 100  # of an ordinary walk
NEW_LEVEL = 1000  # steps a day
FAR_TOO_SHORT = 75  # minutes a night: an earlier wind-down will not close this


@dataclass(frozen=True)
class Gap:
    """Means, in the stored unit."""

    entry: Measurement
    usual: float  # on the worse side; where neither way is better, on the side that the insight is about
    other: float  # on the other side, or the guideline
    overall: float
    singled_out: bool  # the worse side is the one that the insight is about
    moved: bool  # both sides have been brought to the level of the latest weeks

    @property
    def size(self) -> float:
        return abs(self.other - self.usual)

    @property
    def shortfall(self) -> float:
        """From the guideline. It is negative for someone who meets it."""
        return self.entry.better * ((self.entry.guideline or 0) - self.usual)

    @property
    def walk(self) -> int:
        """The minutes to add: few for someone who hardly walks, and no more than the gap calls for."""
        most = 10 if self.usual < 3000 else 20
        return min(max(5 * round(0.75 * self.size / STEPS_A_MINUTE / 5), 10), most)


def gap_of(facts: InsightFacts, evidence: Json) -> Gap:
    entry, own, others = MEASUREMENTS[facts["measurement"]], evidence["a"]["values"], evidence["b"]["values"]
    a, b = fmean(own), fmean(others or [entry.guideline or 0])
    shift = 0.0
    if entry.name == "steps" and facts["kind"] == "weekday":  # the aim starts from where they are now
        shift = _lately(evidence) - fmean([*own, *others])
        if abs(shift) >= NEW_LEVEL:
            a, b = max(a + shift, a / 2), max(b + shift, b / 2)
    singled_out = (a - b) * entry.better <= 0
    usual, other = (a, b) if singled_out else (b, a)
    return Gap(entry, usual, other, fmean([*own, *others]), singled_out, abs(shift) >= NEW_LEVEL)


def _lately(evidence: Json) -> float:
    """The mean of the latest four weeks, over both sides."""
    days = [
        pair for side in "ab" for pair in zip(evidence[side]["days"], evidence[side]["values"], strict=True)
    ]
    last = max(days)[0]
    return fmean(value for day, value in days if day > last - 28)
