"""What the check-in can ask. A new question is one new entry, and the practice adds its own."""

from dataclasses import dataclass

from devices.metrics import Unit, metric
from devices.own_measures import is_own, own_measure

MOST_STEPS = 10  # as many as fit across a phone


@dataclass(frozen=True)
class AskedMeasure:
    """A listed one is about the morning itself, and is stored on that date.

    One of the practice's own is about the day that is over, and is stored on that day.
    """

    metric: str
    lowest: str  # what the two ends of its scale mean
    highest: str

    @property
    def label(self) -> str:
        return metric(self.metric).label

    @property
    def is_own(self) -> bool:
        return is_own(self.metric)

    @property
    def limits(self) -> tuple[float, float]:
        return metric(self.metric).low, metric(self.metric).high

    @property
    def points(self) -> list[tuple[int, str]]:
        """The answers that take one tap. With none, a number is typed."""
        unit, (low, high) = metric(self.metric).unit, self.limits
        if unit is Unit.YES_NO:
            return [(0, "No"), (1, "Yes")]
        if unit is not Unit.SCALE or low % 1 or high % 1 or not 2 <= high - low <= MOST_STEPS:
            return []
        return [(point, str(point)) for point in range(round(low), round(high) + 1)]


MEASURES = {
    measure.metric: measure
    for measure in (
        AskedMeasure("energy", "Drained", "Full of energy"),
        AskedMeasure("soreness", "Not sore", "Very sore"),
        AskedMeasure("readiness", "Not ready to train", "Fully ready"),
        AskedMeasure("mood", "Very low", "Very good"),
        AskedMeasure("stress", "Calm", "Very stressed"),
    )
}


def asked_measure(name: str) -> AskedMeasure:
    if not is_own(name):
        return MEASURES[name]
    own = own_measure(name)
    return AskedMeasure(name, "", "") if own.yes_no else AskedMeasure(name, "Least", "Most")
