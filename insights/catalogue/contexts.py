"""The kinds of day that an insight may compare."""

import math
from enum import Enum, auto
from typing import NamedTuple

from insights.catalogue.day_kinds import BUSY, STILL

DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKEND_NIGHTS, WEEKEND_DAYS = (4, 5), (5, 6)  # Monday is 0, so the nights are Friday and Saturday
WORK = "tag:work"
LUTEAL = "luteal"


class Form(Enum):
    """What is set against what."""

    DAYS = auto()  # a day of the week, or Friday and Saturday, against the rest
    WEEKEND = auto()
    PAIR = auto()  # one day of the week against another
    PERIOD = auto()  # the latest weeks against those before
    GUIDELINE = auto()
    ROSTER = auto()  # shifts, work and travel: what a member does not choose day by day
    TAG = auto()  # any other tag, or a workout
    POOR_NIGHT = auto()  # the days after the member's shorter, later or more restless nights
    STILL_DAY = auto()  # kinds of day, from minute steps
    ACTIVE_DAY = auto()
    LUTEAL = auto()  # the two weeks before a period against the rest of the menstrual cycle

    @property
    def kind(self) -> str:
        if self in (Form.DAYS, Form.WEEKEND, Form.PAIR):
            return "weekday"
        return {Form.PERIOD: "period", Form.GUIDELINE: "benchmark"}.get(self, "context")


class PoorNight(NamedTuple):
    """The member's own worst third of nights by one metric, unless those are good nights too."""

    metric: str
    worse: int  # 1 where more is worse
    good_from: float
    words: str


POOR_NIGHTS = {
    "after_short_night": PoorNight("sleep_minutes", -1, 420, "after your shorter nights"),
    "after_restless_night": PoorNight("sleep_efficiency_pct", -1, 85, "after your more restless nights"),
    "after_late_night": PoorNight("bedtime", 1, -math.inf, "after your later nights"),
}


# A steady day and a night on one's feet are no context: nothing sound could be advised about either.
KINDS_OF_DAY = {
    STILL: Form.STILL_DAY,
    **dict.fromkeys(("active_morning", "active_afternoon", "active_evening", BUSY), Form.ACTIVE_DAY),
}


def weekend(night: bool) -> tuple[int, int]:
    return WEEKEND_NIGHTS if night else WEEKEND_DAYS
