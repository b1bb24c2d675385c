"""An effect that is surely too small to matter is news too: it is one thing less to worry about."""

import math

from devices.metrics import metric
from devices.units import Units
from insights.catalogue.phrases import in_a_sentence
from insights.catalogue.worth import least_effect
from insights.drafts import Json
from insights.methods.no_effect import LOUD

# Only habits that are harmless in themselves. Drinking, caffeine, sitting still and short nights do harm
# that one outcome does not show, and nobody knows what a member's own tag stands for.
_HARMLESS = {
    "tag:screen_in_bed": "with a screen in bed",
    "screens": "between your days with more and less screen time",
    "tag:late_meal": "after a late meal",
    "tag:ate_late": "after a late meal",
    "meal_to_bed": "between your earlier and later last meals",
    "late_exercise": "after exercise close to bed",
    "naps": "between your days with more and less napping",
    "bedroom_temp": "between your warmer and cooler nights",
    "bedroom_humidity": "between your more and less humid nights",
}


def bounded_effect(lever: str, outcome: str, statistics: Json, units: Units) -> str:
    """A sentence, if the 95% interval in a member's summary excludes any effect that would make a card."""
    if lever not in _HARMLESS or max(map(abs, statistics["z"])) >= LOUD:
        return ""
    # Rounded up to a figure that is shown, in the member's unit.
    shown = units.scale(outcome)[0] * 10 ** metric(outcome).decimals
    bound = abs(statistics.get("effect", 0)) + statistics.get("margin", math.inf)
    if bound >= least_effect(outcome):
        return ""
    bound_text = units.difference(outcome, (math.floor(bound * shown) + 1) / shown)
    return f"{_subject(outcome)} by under {bound_text} {_HARMLESS[lever]}."


def _subject(outcome: str) -> str:
    label = in_a_sentence(metric(outcome).label)
    return f"Your {label} {'differ' if outcome == 'awakenings' else 'differs'}"
