"""Families that set the latest weeks against a guideline for adults."""

from functools import partial

from insights.catalogue.contexts import Form
from insights.catalogue.families import family as of
from insights.catalogue.families.family import Family, News

_missed = partial(Family, forms=(Form.GUIDELINE,), news=News.WORSE, action="This week, {step}.")
_met = partial(Family, forms=(Form.GUIDELINE,), news=News.BETTER, action="", importance=0.6)
_STEPS_SOURCE = (
    "A review proposes 7,000 steps a day for adults (Ding and others, Lancet Public Health, 2025)."
)
_MOVED = "{context}, {subject} by about {value} from one night to the next. "

FAMILIES = (
    _missed(
        "short_sleep",
        "Short of 7 hours of sleep",
        measurements=("sleep_minutes",),
        reason="Adults need 7 hours or more. A member who lies awake is not told to go to bed earlier.",
        wording="{context}, you slept {value} a night, about {difference} short of the {other_value} advised "
        "for adults.",
        strictness=0.6,
    ),
    _missed(
        "short_time_in_bed",
        "Short of 7 hours in bed",
        measurements=("in_bed_minutes",),
        reason="Under 7 hours in bed cannot hold the 7 hours that adults need. "
        "Time in bed is not called sleep.",
        wording="{context}, you spent {value} a night in bed, which leaves no room for the {other_value} of "
        "sleep advised for adults.",
        strictness=0.5,
    ),
    _missed(
        "slow_to_fall_asleep",
        "Slow to fall asleep",
        measurements=("sleep_latency_minutes",),
        reason="Up to 30 minutes is usual for adults. "
        "It never suggests more time in bed, and diagnoses nothing.",
        wording="{context}, you took about {value} to fall asleep. Up to {other_value} is usual.",
    ),
    _missed(
        "awake_in_bed",
        "Much of the night awake",
        measurements=("sleep_efficiency_pct",),
        reason="From 85% is usual for adults. It never suggests more time in bed, nor restricts it.",
        wording="{context}, you were asleep for {value} of your time in bed. {other_value} or more is usual.",
    ),
    _missed(
        "irregular_nights",
        "Irregular nights",
        measurements=of.REGULARITY,
        reason="Regular timing is advised for adults; the mark of one hour is Cairn's own. "
        "Night shifts are left out.",
        wording=_MOVED + "Within {other_value} counts as regular.",
    ),
    _missed(
        "caffeine_close_to_bed",
        "Caffeine late in the day",
        measurements=("late_caffeine_mg",),
        reason="The last coffee is advised about 9 hours before bed. "
        "It claims no effect on this member's sleep.",
        wording="{context}, you had about {value} of caffeine a day in the 9 hours before bed. "
        "It can still be at work at bedtime.",
    ),
    _missed(
        "little_exercise",
        "Short of 150 minutes of exercise a week",
        measurements=("exercise_minutes",),
        reason="Adults are advised to exercise 150 minutes a week. The step is small and at an easy pace.",
        wording="{context}, you recorded {value} of exercise a day, or {weekly} a week. "
        "Adults are advised to get 150 minutes a week.",
        action="Add two 15-minute sessions of exercise that you enjoy, at an easy pace and "
        "spread over the week.",
        strictness=0.4,
    ),
    _missed(
        "few_steps",
        "Short of 7,000 steps a day",
        measurements=("steps",),
        reason=f"{_STEPS_SOURCE} The step is small, and claims no effect on this member's health.",
        wording="{context}, you took {value} a day. A good aim for most adults is {other_value}.",
        action="If you are able to, {step}.",
        strictness=1.25,
    ),
    _met(
        "enough_steps",
        "Enough steps",
        measurements=("steps",),
        reason=f"{_STEPS_SOURCE} It asks for no more.",
        wording="{context}, you took {value} a day. A good aim for most adults is {other_value}.",
        strictness=1.25,
    ),
    _met(
        "enough_sleep",
        "Enough sleep",
        measurements=("sleep_minutes",),
        reason="Adults need 7 hours or more. It sets no upper limit, so it never suggests less.",
        wording="{context}, you slept {value} a night, which meets the {other_value} advised for adults.",
        strictness=0.6,
    ),
    _met(
        "enough_exercise",
        "Enough exercise",
        measurements=("exercise_minutes",),
        reason="Adults are advised to exercise 150 minutes a week. It asks for no more.",
        wording="{context}, you recorded {value} of exercise a day, or {weekly} a week. That meets the 150 "
        "minutes a week advised for adults.",
        strictness=0.4,
    ),
    _met(
        "regular_nights",
        "Regular nights",
        measurements=of.REGULARITY,
        reason="Regular timing is advised for adults; the mark of one hour is Cairn's own.",
        wording=_MOVED + "That is a steady rhythm.",
    ),
)
