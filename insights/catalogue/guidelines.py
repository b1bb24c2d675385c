"""General advice for adults, for a coach to start from before a member's data has anything to say."""

from dataclasses import dataclass

from insights.catalogue.citations import citations
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.measurements import STEP_WHEN_LYING_AWAKE
from insights.catalogue.outcomes import ASLEEP, EFFICIENCY, HEART, LATENCY
from insights.catalogue.targets import Target

SEVEN_HOURS = "seven_hours"  # the one that adds time in bed
NIGHT_WORK = SHIFT_NAP, SHIFT_LIGHT, SHIFT_CAFFEINE, BACK_TO_DAYS = (  # the plan times these from the roster
    "shift_nap",
    "shift_light",
    "shift_caffeine",
    "back_to_days",
)
_ROSTERED = (
    "It has a step in the plan only around the night shifts on their roster, so ask them to fill that in."
)
_CHEST = "the American College of Chest Physicians' advice on shift work (chestnet.org)."


@dataclass(frozen=True)
class Guideline:
    key: str
    title: str
    topic: str
    text: str
    action: str
    target: Target | None = None
    caution: str = ""  # for the coach: whom it does not suit
    source: str = ""  # where it is not its topic's

    @property
    def citation(self) -> str:
        return self.source or next(iter(citations([self.topic])), "This is Cairn's judgement.")


def _target(lever: str, value: float, low: float, high: float, outcome: str = "") -> Target:
    return Target(LEVERS_BY_KEY[lever], value, low, high, outcome)


_ALL = (
    Guideline(
        "regular_times",
        "Keep regular times",
        "timing",
        "Regular bed and wake times are part of the usual sleep advice for adults.",
        "Go to bed within 30 min of your usual time, on free nights too.",
        _target("steady_bedtime", 30, 15, 60, EFFICIENCY),
        "It does not suit someone on rotating shifts.",
    ),
    Guideline(
        "last_coffee",
        "An earlier last coffee",
        "caffeine",
        "Caffeine lasts for hours, so an afternoon cup can still be with you at bedtime.",
        "Have your last coffee, tea or cola about 9 hours before bed.",
        _target("late_caffeine", 0, 0, 0, LATENCY),
    ),
    Guideline(
        SEVEN_HOURS,
        "Room for 7 hours",
        "sleep_length",
        "Adults are advised to sleep 7 hours or more.",
        "Start winding down early enough to leave room for 7 hours of sleep, "
        "and go to bed once you feel sleepy.",
        caution="More time in bed is the wrong advice for someone who lies awake there.",
    ),
    Guideline(
        "wind_down",
        "Wind down before bed",
        "falling_asleep",
        "Taking up to 30 minutes to fall asleep is usual. A calm end to the day can make it easier.",
        STEP_WHEN_LYING_AWAKE,
    ),
    Guideline(
        "weekly_exercise",
        "Move through the week",
        "exercise",
        "Adults are advised to exercise 150 minutes a week. Any part of that is a good start.",
        "Build up to 2 h 30 min of exercise a week, spread over several days and at an easy pace.",
        _target("week_exercise", 150, 30, 300, EFFICIENCY),
        "Ask first about injuries, illness and pregnancy.",
    ),
    Guideline(
        "daily_steps",
        "A daily walk",
        "steps",
        "A daily walk is an easy way for most adults to be more active.",
        "If you are able to, add a walk at a time that you can keep, and work towards 7,000 steps a day.",
        _target("steps", 7000, 2000, 12_000),
        "Lower the target for someone who walks little now.",
    ),
    Guideline(
        "dry_evenings",
        "Evenings without alcohol",
        "alcohol",
        "Many people have a higher heart rate in the night after alcohol.",
        "Choose some evenings this week to go without alcohol.",
        _target("alcohol", 0, 0, 0, HEART),
        "A heavy drinker should cut down with a doctor's help.",
    ),
    Guideline(
        "earlier_meal",
        "An earlier last meal",
        "meals",
        "Many people settle more easily when their last meal is well before bed.",
        "Finish eating about 3 h before your usual bedtime. Eat earlier, not less.",
        _target("meal_to_bed", 180, 60, 300, LATENCY),
        "It does not suit someone with an eating disorder, or whose medicines set their mealtimes.",
    ),
    Guideline(
        "no_screen_in_bed",
        "No screen in bed",
        "screens",
        "A screen in bed makes it easy to put off sleep.",
        "Leave your phone and other screens out of reach of the bed.",
        _target("tag:screen_in_bed", 0, 0, 0, ASLEEP),
    ),
    Guideline(
        SHIFT_NAP,
        "A nap before a night shift",
        "naps",
        "A short nap beforehand is part of the usual advice for night work.",
        "Before a night shift, nap for about 30 min, and leave time to wake fully before you set off.",
        caution=_ROSTERED,
        source=f"A nap of 30 minutes: {_CHEST}",
    ),
    Guideline(
        SHIFT_LIGHT,
        "Light on a night shift",
        "light",
        "Bright light helps people stay alert at night, and can make it harder to sleep soon afterwards.",
        "Keep the light bright for the first half of a night shift. Then keep it lower where that is safe, "
        "and sleep in a dark room.",
        caution=f"{_ROSTERED} A light box is a matter for their doctor.",
        source=f"Light in the first half of the shift: {_CHEST}",
    ),
    Guideline(
        SHIFT_CAFFEINE,
        "Caffeine on a night shift",
        "caffeine",
        "Caffeine lasts for hours, so a late cup can still be with you when you get home to sleep.",
        "If you have caffeine, keep it to the first half of a night shift. Never drive when drowsy.",
        caution=f"{_ROSTERED} It is no reason to start, or to have more.",
        source=f"Caffeine in the first half of the shift, and none later: {_CHEST}",
    ),
    Guideline(
        BACK_TO_DAYS,
        "Turning back to days",
        "timing",
        "Daylight and a dim evening tell your body clock that it is back on days. It can take a few days.",
        "After your last night shift, sleep, then get into daylight once you are up. "
        "Keep that evening dim, and go to bed once you feel sleepy.",
        caution=f"{_ROSTERED} It does not suit someone who keeps night hours on their days off.",
        source="This is Cairn's judgement.",
    ),
)
GUIDELINES = {guideline.key: guideline for guideline in _ALL}
