"""Families that compare the latest weeks with those before."""

from functools import partial

from insights.catalogue.contexts import Form
from insights.catalogue.families import family as of
from insights.catalogue.families.family import Family, News

_change = partial(Family, forms=(Form.PERIOD,), action="This week, {step}.")
_slip = partial(_change, news=News.WORSE)
_gain = partial(_change, news=News.BETTER, action="", importance=0.8)

FAMILIES = (
    _slip(
        "less_active",
        "Less active lately",
        measurements=of.ACTIVITY,
        reason="It suggests a small step towards 150 minutes of exercise a week. "
        "Days of illness are left out.",
        action="If you feel well, {step}.",
    ),
    _gain(
        "more_active",
        "More active lately",
        measurements=of.ACTIVITY,
        reason="It marks progress and asks for no more. Adults are advised to exercise 150 minutes a week.",
    ),
    _slip(
        "shorter_nights",
        "Shorter nights lately",
        measurements=of.SLEEP_LENGTH,
        reason="Adults need 7 hours or more. A member who lies awake is not told to go to bed earlier.",
    ),
    _gain(
        "better_nights",
        "Longer or calmer nights lately",
        measurements=("sleep_minutes", *of.SLEEP_QUALITY, *of.REGULARITY),
        reason="It marks progress towards 7 hours, 85% efficiency and regular timing. "
        "More time in bed alone is never praised.",
    ),
    _change(
        "shifted_nights",
        "Nights have moved",
        measurements=of.TIMING,
        reason="It asks for a small step back only once nights are an hour later, and never for less sleep.",
        action="If you did not choose this change, {step}.",
    ),
    _slip(
        "less_regular",
        "Less regular nights lately",
        measurements=of.REGULARITY,
        reason="Regular timing is part of the usual sleep advice for adults. Night shifts are left out.",
    ),
    _slip(
        "restless_lately",
        "More restless lately",
        measurements=of.SLEEP_QUALITY,
        reason="It suggests a calm wind-down and never more time in bed. Poor sleep on three nights a week "
        "for three months is a reason for the coach to suggest a doctor.",
    ),
    _change(
        "naps_changed",
        "Naps have changed",
        measurements=("nap_minutes",),
        reason="It never discourages a nap. Dozing off while driving is a reason to suggest a doctor.",
        importance=0.6,
    ),
    _slip(
        "recovery_down",
        "Recovery has dipped",
        measurements=of.RECOVERY,
        reason="No guideline applies: it compares readings from one device, names no cause and "
        "diagnoses nothing.",
        action="Take a few easier days. If you also feel unwell, talk to a doctor.",
    ),
    _gain(
        "recovery_up",
        "Recovery has picked up",
        measurements=of.RECOVERY,
        reason="No guideline applies: it compares readings from one device, and does not urge "
        "harder training.",
    ),
    _slip(
        "habits_slipped",
        "A habit has crept up",
        measurements=of.HABITS,
        reason="It only suggests less alcohol, caffeine or screen time, or an earlier meal or workout. "
        "The last coffee is advised about 9 hours before bed.",
    ),
    _gain(
        "habits_improved",
        "A habit has eased",
        # A longer gap after dinner may only be a later bedtime, and less late exercise only less exercise.
        measurements=tuple(n for n in of.HABITS if n not in ("meal_to_bed_minutes", "late_exercise_minutes")),
        reason="It praises only less alcohol, caffeine or screen time. "
        "The last coffee is advised about 9 hours before bed.",
    ),
    _slip(
        "feeling_worse",
        "Harder weeks",
        measurements=of.FEELINGS,
        reason="No guideline applies: it repeats the member's own ratings and diagnoses nothing.",
        action="This week, {step}. If it lasts or gets hard to bear, talk to a doctor.",
    ),
    _gain(
        "feeling_better",
        "Easier weeks",
        measurements=of.FEELINGS,
        reason="No guideline applies: it repeats the member's own ratings and credits no habit.",
    ),
    _change(
        "room_changed",
        "The bedroom has changed",
        measurements=of.ROOM,
        reason="No one bedroom temperature suits everyone, so it names no target.",
        strictness=1.5,  # rooms follow the seasons
        importance=0.5,
    ),
    _change(
        "weight_changed",
        "Weight has changed",
        measurements=("weight_kg",),
        reason="A rise and a fall are told alike, with no praise, target or diet. An unintended change of 5% "
        "is a reason to suggest a doctor.",
        action="{step}.",
        importance=0.5,
    ),
)
