"""Which levers an experiment can test, and how long each lingers."""

from insights.catalogue.levers import NOTES, HabitReading, Lever

# Nights. Going without caffeine brings a day or two of withdrawal, and the body clock takes as long.
_WASHOUT = {"caffeine": 2, "tag:caffeine": 2, "steady_bedtime": 2, "bedtime": 2}
_WASHOUT |= dict.fromkeys(("exercise", "alcohol", "tag:alcohol", "naps", "sleep", "training_load"), 1)
HEAVY_DRINKING = 4  # drinks a day: from here on, stopping and starting is a matter for a doctor
WINDING_DOWN = frozenset({"stress", "tag:stressful_day"})  # levers whose step is not what their data records
# Topics: a walk counts as both of the first two, and an early night as both of the others.
ONE_HABIT = (frozenset({"steps", "exercise"}), frozenset({"sleep_length", "timing"}))


def testable(lever: Lever) -> bool:
    """A week's total would linger through every block. A note's habit is tested under its own lever."""
    return lever.reading is not HabitReading.WEEK_BEFORE and lever not in NOTES


def washout(lever: Lever) -> int:
    return _WASHOUT.get(lever.key, 0)


def same_habit(topic: str) -> frozenset[str]:
    """The topics that count as one in a plan, and whose advice pauses while this one is tested."""
    return next((topics for topics in ONE_HABIT if topic in topics), frozenset({topic}))
