"""The kinds of data that a member consents to share, one by one."""

from enum import IntFlag


class Kind(IntFlag):
    """Stored as a bit mask, so a value must never change its meaning."""

    SLEEP = 1
    ACTIVITY = 2
    RECOVERY = 4
    HABITS = 8
    BODY = 16
    ROOM = 32
    CYCLE = 64


NOTHING = Kind(0)
EVERYTHING = ~NOTHING
OPT_IN = Kind.CYCLE  # never ticked for a member, and its absence is never pointed out to a coach
USUAL = EVERYTHING & ~OPT_IN

LABELS = {
    Kind.SLEEP: "Sleep: times, length and quality",
    Kind.ACTIVITY: "Activity: steps, workouts and training load",
    Kind.RECOVERY: "Recovery: resting heart rate and HRV",
    Kind.HABITS: "Habits: caffeine, alcohol, meals, screens, how you feel, and tags",
    Kind.BODY: "Body: weight and, if Habits are shared too, calories eaten",
    Kind.ROOM: "Bedroom: temperature and humidity",
    Kind.CYCLE: "Menstrual cycle: period days, and whether you use hormonal contraception",
}


def kind_names(kinds: Kind) -> list[str]:
    return [LABELS[kind].partition(":")[0].lower() for kind in kinds]
