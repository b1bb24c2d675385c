"""What a rule or an experiment may set out to improve. Each is also a measurement."""

from typing import NamedTuple

from devices.own_measures import OwnMeasure
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.own_measures import WithOwn

LATENCY, AWAKE, AWAKENINGS = "sleep_latency_minutes", "awake_minutes", "awakenings"
ASLEEP, EFFICIENCY, QUALITY = "sleep_minutes", "sleep_efficiency_pct", "sleep_quality_pct"
DEEP, REM, HEART, HRV = "deep_minutes", "rem_minutes", "resting_hr", "hrv_ms"
RATING, ENERGY, READINESS, SORENESS = "night_rating", "energy", "readiness", "soreness"
MOOD, STRESS = "mood", "stress"


class Outcome(NamedTuple):
    priority: str  # the key of the member's priority that it counts under
    gain: str  # a change for the better: as a sentence, with {} for its size
    in_a_title: str
    in_a_plan: str
    good: float | None = None  # the bar for a good night, in the stored unit
    core: bool = False  # among the outcomes of the simulator
    next_day: bool = False  # a date's habit and night are joined to the value on the date after it
    felt: bool = False  # the member's own answer, and no measurement


def _feeling(gain: str, title: str, plan: str) -> Outcome:
    return Outcome("feeling", gain, title, f"{plan} tomorrow", next_day=True, felt=True)


# The bars are from Pandey and others (2020), but for the 7 hours of the guideline for adults.
# fmt: off
_SHIPPED = {
    LATENCY: Outcome("falling_asleep", "You fall asleep about {} sooner", "falling asleep sooner",
                     "falling asleep about {} sooner", good=15.0, core=True),
    AWAKE: Outcome("staying_asleep", "Your time awake at night is about {} shorter", "less time awake",
                   "about {} less time awake", good=20.0, core=True),
    AWAKENINGS: Outcome("staying_asleep", "You have about {} fewer awakenings a night", "fewer awakenings",
                        "about {} fewer", good=1.0, core=True),
    ASLEEP: Outcome("longer", "You sleep about {} longer", "longer sleep",
                    "about {} more sleep", good=420.0, core=True),
    HEART: Outcome("recovery", "Your resting heart rate is about {} lower", "a lower resting heart rate",
                   "a resting heart rate about {} lower", core=True),
    HRV: Outcome("recovery", "Your HRV is about {} higher", "higher HRV",
                 "an HRV about {} higher", core=True),
    EFFICIENCY: Outcome("staying_asleep", "Your sleep efficiency is about {} higher", "more efficient sleep",
                        "sleep efficiency about {} higher", good=85.0),
    QUALITY: Outcome("deeper", "Your sleep quality is about {} higher", "better sleep quality",
                     "sleep quality about {} higher"),
    DEEP: Outcome("deeper", "You get about {} more deep sleep", "more deep sleep",
                  "about {} more deep sleep"),
    REM: Outcome("deeper", "You get about {} more REM sleep", "more REM sleep", "about {} more REM sleep"),
    RATING: Outcome("deeper", "You rate your night about {} higher", "a night that feels better",
                    "a night that feels about {} better", felt=True),
    ENERGY: _feeling("Your energy is about {} higher", "feeling fresher", "energy about {} higher"),
    READINESS: _feeling("Your readiness is about {} higher", "feeling readier", "readiness about {} higher"),
    SORENESS: _feeling("Your soreness is about {} lower", "less soreness", "soreness about {} lower"),
    MOOD: _feeling("Your mood is about {} higher", "a better mood", "mood about {} higher"),
    STRESS: _feeling("Your stress is about {} lower", "feeling calmer", "stress about {} lower"),
}
# fmt: on


def _of_own(own: OwnMeasure) -> Outcome:
    way, name = "higher" if own.better > 0 else "lower", f"“{own.label}”"
    subject = (f"chance of {name}" if own.yes_no else name).replace("{", "{{").replace("}", "}}")
    title = f"{name} {'more' if own.better > 0 else 'less'} often" if own.yes_no else f"{way} {name}"
    return _feeling(f"Your {subject} is about {{}} {way}", title, f"your {subject} about {{}} {way}")


OUTCOMES = WithOwn(_SHIPPED, _of_own)
# +1 where more is better, else -1
BETTER = WithOwn({name: MEASUREMENTS[name].better for name in OUTCOMES}, lambda own: own.better)
GOOD = {name: outcome.good for name, outcome in OUTCOMES.items() if outcome.good is not None}
CORE = tuple(name for name, outcome in OUTCOMES.items() if outcome.core)
