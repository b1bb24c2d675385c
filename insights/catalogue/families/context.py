"""Families that compare kinds of day.

Whether a habit changes sleep or recovery is a question for the rules, which adjust for confounders. So only
a roster, and the shape of a day's movement, are set against the night. Any other tag is set against
behaviour, and only where that is worse: no tag, whatever it stands for, is ever shown in a good light.
"""

from functools import partial

from insights.catalogue.contexts import Form
from insights.catalogue.families import family as of
from insights.catalogue.families.family import Family, News

_roster = partial(Family, forms=(Form.ROSTER,))
_tagged = partial(Family, forms=(Form.TAG,), news=News.WORSE, importance=0.8)
# A kind of day is made of steps and their timing, so steps, workouts and clock times differ by definition.
_APART_FROM_MOVING = (
    *("sleep_minutes", *of.SLEEP_QUALITY, *of.RECOVERY, *of.FEELINGS),
    *(name for name in of.HABITS if name not in ("late_exercise_minutes", "meal_to_bed_minutes")),
)

ONLY_TO_EXPECT = "cycle_body"  # it asks for no change, so it conflicts with no advice

FAMILIES = (
    _roster(
        "roster_sleep",
        "Sleep around shifts, work and travel",
        measurements=("sleep_minutes", "in_bed_minutes", *of.SLEEP_QUALITY, *of.RECOVERY),
        reason="It describes the roster without advising on it, and protects the 7 hours that adults need.",
        action="{when}, protect your sleep: make the room dark and quiet, and silence your phone.",
        news=News.WORSE,
    ),
    _roster(
        "roster_activity",
        "Activity around shifts, work and travel",
        measurements=of.ACTIVITY,
        reason="It suggests a little more movement on the quieter days, towards 150 minutes a week.",
    ),
    _roster(
        "roster_habits",
        "Habits and mood around shifts, work and travel",
        measurements=(*of.HABITS, *of.FEELINGS),
        reason="It only suggests a pause, less alcohol, caffeine or screen time, "
        "or an earlier meal or workout. The last coffee is advised about 9 hours before bed.",
    ),
    _tagged(
        "tagged_activity",
        "Quieter days, by tag",
        measurements=of.ACTIVITY,
        reason="The action is a little more movement, towards 150 minutes a week, and never about the tag. "
        "Tags for illness, medicines and rest are left out.",
    ),
    _tagged(
        "tagged_habits",
        "Habits and bedtime, by tag or workout",
        measurements=(*of.HABITS, "bedtime"),
        reason="The action eases the habit or keeps the regular timing advised for adults, and "
        "is never about the tag. Tags for illness, medicines and rest are left out.",
    ),
    Family(
        "after_poor_night",
        "The day after a short, late or restless night",
        (Form.POOR_NIGHT,),
        ("steps", "exercise_minutes", *of.HABITS, *of.FEELINGS),
        "Only what is worse after such a night is told, so less than the advised 7 hours never looks useful.",
        news=News.WORSE,
        importance=0.9,
    ),
    Family(
        "still_days",
        "Days that are still all day",
        (Form.STILL_DAY,),
        _APART_FROM_MOVING,
        "Only what is worse on such a day is told. The action is a short walk, towards 150 minutes a week.",
        action="On a day that is turning out still, take a short walk if you feel well.",
        news=News.WORSE,
        importance=0.8,
    ),
    Family(
        "active_days",
        "Days with an active morning, afternoon or evening",
        (Form.ACTIVE_DAY,),
        _APART_FROM_MOVING,
        "Only what is better on such a day is told, so moving never looks harmful. It asks for nothing new.",
        action="",
        news=News.BETTER,
        importance=0.8,
    ),
    Family(
        ONLY_TO_EXPECT,
        "Nights and feelings through the menstrual cycle",
        (Form.LUTEAL,),
        (*of.RECOVERY, "sleep_minutes", *of.SLEEP_QUALITY, *of.FEELINGS),
        "It describes the member's own pattern, diagnoses nothing, and never says when anything will happen.",
        action="Expect this before a period, and compare those days only with each other. "
        "If it troubles you, tell a doctor.",
        strictness=0.6,  # the usual swing, 2.7 bpm and 4.7 ms (Jasinski 2024), is about one tolerance
    ),
    Family(
        "cycle_habits",
        "Activity and habits through the menstrual cycle",
        (Form.LUTEAL,),
        ("steps", *of.HABITS),
        "Only what is worse before a period is told. The action eases the habit, or adds a little movement.",
        news=News.WORSE,
        importance=0.7,
    ),
)
