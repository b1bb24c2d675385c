"""The habits that Cairn may advise on, each with its one safe direction. A new lever is one new entry.

None keeps a member up longer. Those that add time in bed are for the members whom `time_in_bed` allows.
"""

from dataclasses import dataclass
from enum import Enum, auto

from devices.metrics import Unit, metric
from insights.catalogue.outcomes import (
    ASLEEP,
    AWAKE,
    AWAKENINGS,
    CORE,
    DEEP,
    EFFICIENCY,
    ENERGY,
    HEART,
    HRV,
    LATENCY,
    MOOD,
    QUALITY,
    RATING,
    READINESS,
    REM,
    SORENESS,
    STRESS,
)

_NIGHT = (*CORE, EFFICIENCY, QUALITY, RATING)
_USUAL = (*_NIGHT, ENERGY)


class HabitReading(Enum):
    """How a lever's value for a night comes from its metric."""

    THAT_DAY = auto()
    WEEK_BEFORE = auto()  # the total over Δ[1, 7] days
    OFF_USUAL = auto()  # the distance from the mean over Δ[1, 14] days


@dataclass(frozen=True)
class Lever:
    key: str
    title: str
    habit: str  # the metric that it is read from
    healthy: int  # +1 where more is the healthy way
    change: str  # names the healthy way in a title
    better: str  # ends the sentence "You sleep longer ..."
    action: str  # may hold {target}, which comes from the member's own better days
    reason: str
    limit: float | None = None  # the end of the safe range: going further counts for nothing
    ceiling: float | None = None  # the highest target, for a member whose better days are still too much
    all_or_none: str = ""  # stands for `better` where the nights on one side have none of the habit
    action_for_none: str = ""  # stands for `action` where the target is none
    outcomes: tuple[str, ...] = _USUAL
    known: tuple[str, ...] = ()  # outcomes on which an effect is well established
    common: tuple[str, ...] = ()  # and those on which, in public cohorts, nearly everyone has a little of it
    overlaps: str = ""  # levers that share this name measure one thing, and do not adjust for each other
    reading: HabitReading = HabitReading.THAT_DAY
    adds_time_in_bed: bool = False
    spaces_out: bool = False  # its target holds only for the day after one that went over it

    @property
    def likeliest(self) -> tuple[str, ...]:
        return (*self.known, *self.common)

    @property
    def is_a_time(self) -> bool:
        """Of day. Its values run from noon to noon, so that 00:30 is 1470."""
        return metric(self.habit).unit is Unit.CLOCK and self.reading is HabitReading.THAT_DAY


PAPER = "Pandey, Upadhyay, Nag and Jain's study of one man (HealthRecSys 2020)"
_EXERCISE = (
    "WHO advises adults 150 minutes of exercise a week (Bull et al., Br J Sports Med 2020). "
    "For exercise and sleep, see Kredlow et al., J Behav Med 2015."
)
_CAFFEINE = (
    "Caffeine lasts for hours: a coffee belongs about 9 hours before bed (Gardiner et al., Sleep Med Rev "
    "2023). No target is over the 400 mg a day of EFSA (2015), whose limit in pregnancy is 200 mg."
)
_ALCOHOL = (
    "Less alcohol is the safe way, though a heavy drinker should cut down with a doctor's help. "
    "For alcohol and the heart during sleep, see Pietilä et al., JMIR Ment Health 2018."
)
_MEAL = f"An earlier meal is not a smaller one. The 3 hours before bed are a threshold in {PAPER}."
_SCREEN = "A screen makes it easy to put off sleep, and less of it does no harm. This is Cairn's judgement."
_STRESS = "Winding down is harmless. Stress that does not let up is a matter for a doctor."
_MORE_SLEEP = (
    "Adults are advised 7 hours or more (AASM and SRS: Watson et al., Sleep 2015). It is never advised to "
    "someone who lies awake in bed, against a shift, or beyond 9 hours."
)
_WIND_DOWN = "On a stressful day, keep the last half hour before bed for winding down."
_EARLY_MEAL = "Finish eating about 3 hours before your usual bedtime."
_NO_ALCOHOL = "Have more evenings without alcohol."
_NO_CAFFEINE = "Try more days without caffeine, or have it only in the morning."
_EARLY_CAFFEINE = "Have your last coffee, tea or cola about 9 hours before bed."
_ALL, _SETTLING = (*_USUAL, DEEP, REM), (LATENCY, AWAKE, EFFICIENCY, HEART, HRV)
_RESTED = (ENERGY, READINESS, MOOD, STRESS)
_AFTER_DRINKING = (*_ALL, READINESS, MOOD)

# fmt: off
_TRACKED = (
    Lever("sleep", "Time asleep", "sleep_minutes", 1, "More sleep", "after longer nights",
          "Leave room for {target} of sleep, as on your longer nights, and go to bed once you feel sleepy.",
          _MORE_SLEEP, limit=540, outcomes=_RESTED, common=(ENERGY, READINESS),
          overlaps="night", adds_time_in_bed=True),
    Lever("bedtime", "An earlier bedtime", "bedtime", -1, "An earlier bedtime", "after an earlier bedtime",
          "Start winding down in time to be in bed by {target}, as on your earlier nights.", _MORE_SLEEP,
          outcomes=(ASLEEP, QUALITY, RATING, HEART, HRV, ENERGY, READINESS),
          common=(ASLEEP, QUALITY, HEART, ENERGY, READINESS), overlaps="night", adds_time_in_bed=True),
    Lever("training_load", "Training load", "training_load", -1, "An easy day after a hard one",
          "after easier days",
          "After a day of over {target}, make the next day an easy one. Do the same on the day before an "
          "event. Keep your hard days: they are what makes you fitter.",
          "The advice spaces hard days out, and never asks for less training. This is Cairn's judgement.",
          outcomes=(SORENESS, ENERGY, READINESS), common=(SORENESS, ENERGY, READINESS),
          overlaps="exercise", spaces_out=True),
    Lever("exercise", "Exercise", "exercise_minutes", 1, "More exercise", "after days with more exercise",
          "Fit in about {target} of exercise on more of your days.", _EXERCISE,
          limit=150, outcomes=(*_USUAL, DEEP, MOOD, STRESS), known=(LATENCY,), overlaps="exercise",
          all_or_none="after a workout"),
    Lever("week_exercise", "The week's exercise", "exercise_minutes", 1, "More exercise in the week",
          "after a week with more exercise",
          "Aim for about {target} of exercise a week, spread over several days.", _EXERCISE,
          limit=600, outcomes=(EFFICIENCY, QUALITY, DEEP), reading=HabitReading.WEEK_BEFORE),
    Lever("late_exercise", "Exercise close to bed", "late_exercise_minutes", -1, "Earlier workouts",
          "after days with less exercise close to bed",
          "Keep your workouts, and move them earlier in the day.",
          "The advice moves a workout and never drops it. Evening exercise does most people no harm, unless "
          "it is hard and ends within an hour of bed (Stutz, Eiholzer and Spengler, Sports Med 2019).",
          outcomes=_SETTLING, all_or_none="after days without exercise close to bed"),
    Lever("steps", "Steps", "steps", 1, "More steps", "after days with more steps",
          "Aim for about {target} a day, as on your more active days.",
          "Walking is gentle exercise, and the target is one that the member already reaches.",
          limit=20_000, outcomes=(*_USUAL, MOOD)),
    Lever("caffeine", "Caffeine", "caffeine_mg", -1, "Less caffeine", "after days with less caffeine",
          "Keep caffeine to {target} a day, and have the last of it about 9 hours before bed.", _CAFFEINE,
          outcomes=_ALL, known=(LATENCY, ASLEEP), overlaps="caffeine", ceiling=400,
          all_or_none="after days without caffeine", action_for_none=_NO_CAFFEINE),
    Lever("late_caffeine", "Late caffeine", "late_caffeine_mg", -1, "Less late caffeine",
          "after days with less late caffeine",
          _EARLY_CAFFEINE, _CAFFEINE, outcomes=_ALL, known=(LATENCY, ASLEEP), overlaps="caffeine",
          all_or_none="after days without late caffeine"),
    Lever("alcohol", "Alcohol", "alcohol_drinks", -1, "Less alcohol", "after days with less alcohol",
          "Keep to {target} or less, and have more evenings without alcohol.", _ALCOHOL,
          outcomes=_AFTER_DRINKING, known=(HEART, HRV), overlaps="alcohol", ceiling=2,
          all_or_none="after days without alcohol", action_for_none=_NO_ALCOHOL),
    Lever("meal_to_bed", "Time from last meal to bed", "meal_to_bed_minutes", 1, "An earlier last meal",
          "after an earlier last meal",
          "Finish eating about {target} before your usual bedtime.", _MEAL, limit=300, overlaps="meal"),
    Lever("screens", "Screen time", "screen_minutes", -1, "Less screen time",
          "after days with less screen time",
          "Keep screen time to about {target}, and put screens away before bed.", _SCREEN,
          overlaps="screens", action_for_none="Have more evenings without screens."),
    Lever("stress", "Stress", "stress", -1, "Calmer days", "after calmer days",
          _WIND_DOWN, _STRESS, outcomes=_NIGHT, overlaps="stress"),
    Lever("bedroom_temp", "Bedroom temperature", "bedroom_temp_c", -1, "A cooler bedroom",
          "in a cooler bedroom",
          "Keep your bedroom at about {target}, as on your cooler nights.",
          f"60 to 67 °F did best in {PAPER}, and 20 to 25 °C in older adults, varying by person (Baniassadi "
          "et al., Sci Total Environ 2023). So the target is the member's own, and never under 16 °C.",
          limit=16),
    Lever("bedroom_humidity", "Bedroom humidity", "bedroom_humidity_pct", -1, "A less humid bedroom",
          "in a less humid bedroom",
          "Air your bedroom before bed, to bring its humidity to about {target}.",
          f"The middle band in {PAPER} is 30 to 50%. Drier air than that is never advised.", limit=30),
    Lever("naps", "Naps", "nap_minutes", -1, "Less napping", "after days with less napping",
          "Keep naps short and early, but never fight sleep when you have to drive.",
          "A long nap takes from the pressure to sleep. Time asleep is not tested, since a nap is sleep too.",
          outcomes=(LATENCY, AWAKE, AWAKENINGS, EFFICIENCY, RATING), all_or_none="after days without a nap"),
    Lever("steady_bedtime", "A regular bedtime", "bedtime", -1, "A regular bedtime",
          "when you go to bed near your usual time",
          "Go to bed within about {target} of your usual time, on free nights too.",
          "Regular timing adds no time in bed. It is tested apart from how late the night was.",
          limit=15, outcomes=_SETTLING, reading=HabitReading.OFF_USUAL),
    Lever("tag:alcohol", "Alcohol, yes or no", "tag:alcohol", -1, "No alcohol", "after days without alcohol",
          _NO_ALCOHOL, _ALCOHOL, outcomes=_AFTER_DRINKING, known=(HEART, HRV), common=(HEART, QUALITY),
          overlaps="alcohol"),
    Lever("tag:caffeine", "Caffeine, yes or no", "tag:caffeine", -1, "No caffeine",
          "after days without caffeine",
          _NO_CAFFEINE, _CAFFEINE, outcomes=_ALL, overlaps="caffeine"),
    Lever("tag:late_caffeine", "Late caffeine, yes or no", "tag:late_caffeine", -1, "No late caffeine",
          "after days without late caffeine", _EARLY_CAFFEINE,
          _CAFFEINE, outcomes=_ALL, known=(LATENCY, ASLEEP), overlaps="caffeine"),
    Lever("tag:late_meal", "A late meal", "tag:late_meal", -1, "No late meal",
          "after days without a late meal",
          _EARLY_MEAL, _MEAL, overlaps="meal"),
    Lever("tag:screen_in_bed", "A screen in bed", "tag:screen_in_bed", -1, "No screen in bed",
          "without a screen in bed",
          "Leave your phone and other screens out of reach of the bed.", _SCREEN, overlaps="screens"),
)
# Sleep Cycle's usual notes, which arrive in the member's own words.
NOTES = (
    Lever("tag:coffee", "The note “coffee”", "tag:coffee", -1, "No coffee", "after days without coffee",
          _NO_CAFFEINE, _CAFFEINE, outcomes=_ALL, overlaps="caffeine"),
    Lever("tag:drank_coffee", "The note “drank coffee”", "tag:drank_coffee", -1, "No coffee",
          "after days without coffee", _NO_CAFFEINE, _CAFFEINE, outcomes=_ALL, overlaps="caffeine"),
    Lever("tag:ate_late", "The note “ate late”", "tag:ate_late", -1, "No late meal",
          "after days without a late meal", _EARLY_MEAL, _MEAL, overlaps="meal"),
    Lever("tag:stressful_day", "The note “stressful day”", "tag:stressful_day", -1, "Calmer days",
          "after days without a note of stress", _WIND_DOWN, _STRESS, outcomes=_NIGHT, overlaps="stress"),
    Lever("tag:worked_out", "The note “worked out”", "tag:worked_out", 1, "A workout", "after a workout",
          "Fit in a workout that you enjoy on more of your days.", _EXERCISE, overlaps="exercise"),
)
# fmt: on
LEVERS = (*_TRACKED, *NOTES)
LEVERS_BY_KEY = {lever.key: lever for lever in LEVERS}
ADDING_TIME_IN_BED = tuple(lever.key for lever in LEVERS if lever.adds_time_in_bed)


def lever_of(key: str, healthy: int) -> Lever:
    """A shipped lever, whose direction nobody can change, or the one for an own measure or tag."""
    if key in LEVERS_BY_KEY:
        return LEVERS_BY_KEY[key]
    title, own = metric(key).label, metric(key).own
    if own:
        healthy = own.better
    days = f"days {'with' if healthy > 0 else 'without'} “{title.lower()}”"
    reason = "The member's coach added this tag and chose its healthy direction."
    if own:
        reason = "The practice defined this habit, and its lead or its operator accepted it."
    if own and not own.yes_no:
        more, bound = ("more", "at least") if healthy > 0 else ("less", "at most")
        change = f"{more} “{title.lower()}”"
        action = f"For “{title.lower()}”, aim for {bound} {{target}} a day, as on your better days."
        return Lever(
            key, title, key, healthy, change.capitalize(), f"after days with {change}", action, reason
        )
    return Lever(
        key, title, key, healthy, days.capitalize(), f"after {days}", f"Try to have more {days}.", reason
    )
