"""Families that compare days of the week. The action is aimed at whichever side is the worse."""

from insights.catalogue.contexts import Form
from insights.catalogue.families import family as of
from insights.catalogue.families.family import Family

_WEEK = (Form.DAYS, Form.WEEKEND, Form.PAIR)

FAMILIES = (
    Family(
        "weekday_activity",
        "Activity through the week",
        _WEEK,
        of.ACTIVITY,
        "It only ever suggests a little more movement on the quieter days. "
        "Adults are advised to get 150 minutes of exercise a week.",
    ),
    Family(
        "weekday_sleep_length",
        "Length of the night through the week",
        _WEEK,
        of.SLEEP_LENGTH,
        "It makes room on the shorter nights and never trims the longer ones: adults need 7 hours or more. "
        "A member who lies awake is not told to go to bed earlier.",
    ),
    Family(
        "social_jet_lag",
        "Social jet lag",
        (Form.WEEKEND,),
        of.TIMING,
        "Regular timing is part of the usual sleep advice for adults. "
        "The action leaves room for a full night.",
        wording=of.COMPARISON + " {jet_lag}",
    ),
    Family(
        "weekday_timing",
        "Nights that run early or late",
        (Form.DAYS, Form.PAIR),
        of.TIMING,
        "Regular timing is part of the usual sleep advice for adults. It never suggests staying up later.",
    ),
    Family(
        "weekday_sleep_quality",
        "Restless nights of the week",
        _WEEK,
        of.SLEEP_QUALITY,
        "It describes past nights, forecasts none, and suggests only a calm wind-down. "
        "Adults usually fall asleep within 30 minutes and sleep for 85% of their time in bed.",
    ),
    Family(
        "weekday_naps",
        "Naps through the week",
        _WEEK,
        ("nap_minutes",),
        "It never discourages a nap, which may be making up for a night under the advised 7 hours.",
        importance=0.6,
    ),
    Family(
        "weekday_recovery",
        "Recovery through the week",
        _WEEK,
        of.RECOVERY,
        "No guideline applies: it compares members only with themselves, names no cause and "
        "diagnoses nothing.",
        importance=0.8,
    ),
    Family(
        "weekday_habits",
        "Habits through the week",
        _WEEK,
        of.HABITS,
        "It only suggests less alcohol, caffeine or screen time, or an earlier meal or workout, "
        "and claims no effect on sleep. The last coffee is advised about 9 hours before bed.",
    ),
    Family(
        "weekday_feelings",
        "Stress and mood through the week",
        _WEEK,
        of.FEELINGS,
        "No guideline applies: it repeats the member's own ratings, suggests a pause and diagnoses nothing.",
        importance=0.8,
    ),
    Family(
        "weekday_room",
        "The bedroom through the week",
        _WEEK,
        of.ROOM,
        "No one bedroom temperature suits everyone, so it names no target and leaves comfort to the member.",
        importance=0.5,
    ),
)
