"""What a member can say matters most to them, and the outcomes that each stands for."""

from collections.abc import Mapping

from insights.catalogue.outcomes import OUTCOMES

_LABELS = {
    "falling_asleep": "Falling asleep sooner",
    "staying_asleep": "Waking less in the night",
    "longer": "Sleeping longer",
    "deeper": "Sleeping more soundly",
    "recovery": "Recovery: heart rate and HRV",
    "feeling": "Feeling good the next day",
}
PRIORITIES = {
    key: (label, tuple(name for name, outcome in OUTCOMES.items() if outcome.priority == key))
    for key, label in _LABELS.items()
}
LEVELS = {"low": ("Less", 0.25), "normal": ("Normal", 1.0), "high": ("Most", 4.0)}


def weights(levels: Mapping[str, str]) -> dict[str, float]:
    """By outcome, from a level for each priority."""
    return {name: LEVELS[levels.get(outcome.priority, "normal")][1] for name, outcome in OUTCOMES.items()}
