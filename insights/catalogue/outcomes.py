"""What a rule or an experiment may set out to improve. Each is also a measurement."""

from typing import NamedTuple

from insights.catalogue.measurements import MEASUREMENTS

LATENCY, AWAKE, AWAKENINGS = "sleep_latency_minutes", "awake_minutes", "awakenings"
ASLEEP, EFFICIENCY, QUALITY = "sleep_minutes", "sleep_efficiency_pct", "sleep_quality_pct"
DEEP, REM, HEART, HRV = "deep_minutes", "rem_minutes", "resting_hr", "hrv_ms"


class NightOutcome(NamedTuple):
    priority: str  # the key of the member's priority that it counts under
    good: float | None = None  # the bar for a good night, in the stored unit
    core: bool = False  # among the outcomes of a lever that lists none of its own, and of the simulator


# The bars are from Pandey and others (2020), but for the 7 hours of the guideline for adults.
OUTCOMES = {
    LATENCY: NightOutcome("falling_asleep", good=15.0, core=True),
    AWAKE: NightOutcome("staying_asleep", good=20.0, core=True),
    AWAKENINGS: NightOutcome("staying_asleep", good=1.0, core=True),
    ASLEEP: NightOutcome("longer", good=420.0, core=True),
    HEART: NightOutcome("recovery", core=True),
    HRV: NightOutcome("recovery", core=True),
    EFFICIENCY: NightOutcome("staying_asleep", good=85.0),
    QUALITY: NightOutcome("deeper"),
    DEEP: NightOutcome("deeper"),
    REM: NightOutcome("deeper"),
}
BETTER = {name: MEASUREMENTS[name].better for name in OUTCOMES}  # +1 where more is better, else -1
GOOD = {name: outcome.good for name, outcome in OUTCOMES.items() if outcome.good is not None}
CORE = tuple(name for name, outcome in OUTCOMES.items() if outcome.core)
