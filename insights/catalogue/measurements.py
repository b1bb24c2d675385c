"""What an insight may be about: how each measurement is put into words, and the one safe step for it."""

from dataclasses import dataclass

from devices.metrics import metric
from devices.own_measures import OwnMeasure
from insights.catalogue.own_measures import WithOwn
from insights.catalogue.topics import topic_of


@dataclass(frozen=True, slots=True)
class Measurement:
    name: str
    tolerance: float  # the smallest difference worth telling, in the stored unit
    better: int  # the direction in which advice may push it: 1, -1, or 0 for neither
    present: str  # with the next three: "you sleep | you slept" about 40 min "less | more"
    past: str
    less: str
    more: str
    step: str  # with none, its insights make no card
    weight: float = 1.0  # its share of the allowance for false findings
    guideline: float | None = None  # for a day
    lengthens_night: bool = False  # its step may add time in bed, which is wrong for someone who lies awake
    plenty: float | None = None  # at this level or a better one, its step is not needed
    follows: str = ""  # a topic that it rises and falls with, nearly by definition
    changes_in: str = ""  # not stored: the distance of this clock metric from the night before

    @property
    def topic(self) -> str:
        """Shared by measurements that tend to say the same thing. The first listed speaks for the rest."""
        if self.changes_in:
            return "regularity"  # a steady bedtime says nothing of an early one
        topic = topic_of(self.name)
        return topic.tested_as or topic.key

    @property
    def label(self) -> str:
        label = metric(self.changes_in or self.name).label
        return f"Nightly change in {label.lower()}" if self.changes_in else label

    @property
    def unit_of(self) -> str:
        """The stored metric whose unit it shares."""
        return "in_bed_minutes" if self.changes_in else self.name

    @property
    def night(self) -> bool:
        return metric(self.unit_of).night


def _is(subject: str, less: str = "lower", more: str = "higher") -> tuple[str, str, str, str]:
    return f"your {subject} is", f"your {subject} was", less, more


def _you(present: str, past: str, rest: str = "") -> tuple[str, str, str, str]:
    return f"you {present}", f"you {past}", f"less {rest}".strip(), f"more {rest}".strip()


def _note(what: str) -> tuple[str, str, str, str]:
    return f"you note {what}", f"you noted {what}", "less often", "more often"


_WALK = "add a 15-minute walk at a time that you can keep, such as after lunch"
_MAKE_ROOM = "start winding down 20 minutes earlier, and go to bed once you feel sleepy"
_WIND_DOWN = "keep the last half hour before bed quiet and dim, with something calm to do"
_STEADY = "pick one time to get up that leaves room for a full night, and stay within an hour of it"
_EASY = "keep the evening easy, and note for your coach anything that was different"
_PAUSE = "set aside ten minutes for something that restores you, such as a walk or a call with a friend"
_RECHARGE = "get outdoors soon after you wake, and leave room for a break in the day"
_ROOM = "notice whether the room feels comfortable, and change the bedding or airing only if it does not"

# The step that replaces any other that may add time in bed.
STEP_WHEN_LYING_AWAKE = (
    "Keep the last half hour before bed quiet and dim. "
    "On a night when sleep does not come, get up and do something calm until you feel sleepy."
)

# Some files list these only on the days when they happened, and their mean is then no day's mean.
OFTEN_NONE = (
    "exercise_minutes",
    "late_exercise_minutes",
    "nap_minutes",
    "late_caffeine_mg",
    "alcohol_drinks",
)

M = Measurement
# fmt: off
_ALL = (
    M("steps", 800, 1, *_you("take", "took"), _WALK, weight=3, guideline=7000, plenty=10_000),
    M("exercise_minutes", 15, 1, *_you("exercise", "exercised"),
      "plan 15 minutes of exercise that you enjoy, at an easy pace", weight=2, guideline=150 / 7, plenty=30),
    M("steps_morning", 800, 1, *_you("take", "took", "in the morning"), "", weight=0.5),
    M("steps_afternoon", 800, 1, *_you("take", "took", "in the afternoon"), "", weight=0.5),
    M("steps_evening", 800, 1, *_you("take", "took", "in the evening"), "", weight=0.5),
    M("floors", 5, 1, *_you("climb", "climbed"), "", 0.3),
    M("sleep_minutes", 25, 1, *_you("sleep", "slept"), _MAKE_ROOM,
      weight=3, guideline=420, lengthens_night=True, plenty=450),
    M("in_bed_minutes", 30, 1, *_you("spend", "spent", "in bed"), _MAKE_ROOM,
      guideline=420, lengthens_night=True, plenty=510),
    M("deep_minutes", 15, 1, *_is("estimated deep sleep", "shorter", "longer"),
      _WIND_DOWN, weight=0.3),
    M("rem_minutes", 15, 1, *_is("estimated REM sleep", "shorter", "longer"),
      _WIND_DOWN, weight=0.3),
    M("bedtime", 35, -1, "you go to bed", "you went to bed", "earlier", "later", _MAKE_ROOM,
      weight=2, lengthens_night=True),
    M("wake_time", 35, 0, "you get up", "you got up", "earlier", "later", _STEADY),
    M("bedtime_change_minutes", 15, -1, "your bedtime moves", "your bedtime moved",
      "less from night to night", "more from night to night", _STEADY, guideline=60, plenty=45,
      changes_in="bedtime"),
    M("wake_time_change_minutes", 15, -1, "your wake time moves", "your wake time moved",
      "less from day to day", "more from day to day", _STEADY, 0.5, guideline=60, plenty=45,
      changes_in="wake_time"),
    M("sleep_latency_minutes", 8, -1, "you take", "you took", "less to fall asleep",
      "longer to fall asleep", _WIND_DOWN, guideline=30, plenty=20),
    M("sleep_efficiency_pct", 3, 1, *_is("sleep efficiency"), _WIND_DOWN, guideline=85, plenty=90),
    M("sleep_quality_pct", 5, 1, *_is("sleep quality"), _WIND_DOWN, plenty=80, follows="sleep_length"),
    M("night_rating", 0.5, 1, *_is("rating of the night"), _WIND_DOWN, plenty=4, follows="sleep_length"),
    M("awake_minutes", 15, -1, *_is("time awake in the night", "shorter", "longer"),
      _WIND_DOWN, follows="sleep_length"),
    M("awakenings", 1, -1, *_you("have", "had"), _WIND_DOWN, 0.5, follows="sleep_length"),
    M("nap_minutes", 15, 0, *_you("nap", "napped"),
      "note how sleepy you feel by day and tell your coach, and never drive when drowsy", 0.5),
    M("resting_hr", 2, -1, *_is("resting heart rate"), _EASY),
    M("hrv_ms", 5, 1, *_is("heart rate variability"), _EASY),
    M("caffeine_mg", 60, -1, *_you("have", "had", "caffeine"), "make your last cup a decaf", plenty=100),
    M("late_caffeine_mg", 40, -1, *_you("have", "had", "caffeine late in the day"),
      "have your last caffeine about 9 hours before bed", guideline=0),
    M("alcohol_drinks", 0.8, -1, *_you("have", "had"), "swap one drink for something without alcohol"),
    M("tag:alcohol", 0.25, -1, *_note("alcohol"),
      "choose beforehand which evenings will be without alcohol, and have something else at hand"),
    M("meal_to_bed_minutes", 30, 1, "you finish eating", "you finished eating", "closer to bedtime",
      "further from bedtime", "have your evening meal half an hour earlier", plenty=180),
    M("screen_minutes", 30, -1, *_you("spend", "spent", "on screens"),
      "put screens away for the last half hour before bed"),
    M("late_exercise_minutes", 15, -1, *_you("exercise", "exercised", "close to bedtime"),
      "keep your workout, and start it earlier if it leaves you wide awake", 0.3),
    M("stress", 0.5, -1, *_is("stress"), _PAUSE, plenty=2),
    M("tag:tense", 0.25, -1, *_note("feeling tense"), _PAUSE, 0.5),
    M("mood", 0.5, 1, *_is("mood"), "plan one thing that you look forward to, if you can with someone",
      plenty=4),
    M("energy", 0.5, 1, *_is("energy"), _RECHARGE, plenty=4),
    M("readiness", 1, 1, *_is("readiness"), _RECHARGE, 0.5, plenty=7),
    M("soreness", 0.5, -1, *_is("soreness"),
      "follow hard training with an easy day, and tell your coach of any pain that lasts", 0.5, plenty=2),
    M("training_load", 150, 0, *_is("training load"), "", 0.5),
    M("tag:tired", 0.25, -1, *_note("feeling tired"), _RECHARGE, 0.5),
    M("bedroom_temp_c", 1, 0, *_is("bedroom", "cooler", "warmer"), _ROOM, 0.5),
    M("bedroom_humidity_pct", 8, 0, *_is("bedroom's humidity"), _ROOM, 0.3),
    M("weight_kg", 1.5, 0, *_is("weight"),
      "tell your coach whether you intended this, and what has changed in your meals or activity", 0.5),
)
# fmt: on


def _of_own(own: OwnMeasure) -> Measurement:
    """Cairn knows nothing of it but its range, so the tolerance is a share of that, by judgement."""
    name = f"“{own.label}”"
    if own.is_outcome:
        step = (
            "note what else was different on the harder days, and go through it with your coach. "
            "Anything new, severe or getting worse is a matter for a doctor"
        )
    else:
        step = f"plan one way to {'make room for' if own.better > 0 else 'cut back on'} {name}"
    if own.yes_no:
        return M(own.name, 0.2, own.better, *_note(name), step)
    return M(own.name, (own.high - own.low) / (20 if own.unit else 10), own.better, *_is(name), step)


MEASUREMENTS = WithOwn({entry.name: entry for entry in _ALL}, _of_own)
