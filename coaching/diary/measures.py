"""What the check-in can ask about the morning itself. A new question is one new entry."""

from dataclasses import dataclass

from devices.metrics import metric


@dataclass(frozen=True)
class AskedMeasure:
    """A scale, answered in one tap. The answer is stored on the date of the morning on which it was felt."""

    metric: str
    lowest: str  # what the two ends of its scale mean
    highest: str

    @property
    def label(self) -> str:
        return metric(self.metric).label

    @property
    def points(self) -> range:
        scale = metric(self.metric)
        return range(round(scale.low), round(scale.high) + 1)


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
