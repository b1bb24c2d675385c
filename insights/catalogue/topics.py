"""What advice is about. A rule, an insight, a tag and an amount that concern one habit share one topic."""

import re
from dataclasses import dataclass
from functools import lru_cache

from devices.metrics import DISTANCES, EATEN, metric


@dataclass(frozen=True)
class Topic:
    key: str
    label: str
    metrics: tuple[str, ...]
    words: str  # a pattern for the words that name it, in a tag or in a coach's sentence
    includes: tuple[str, ...] = ()  # topics that are ruled out along with it
    tested_as: str = ""  # insights take the topics that share this name for one

    def named_in(self, text: str) -> bool:
        return bool(re.search(rf"\b({self.words})\b", text.replace("_", " "), re.IGNORECASE))


# fmt: off
_ALL = (
    Topic("steps", "Walking and steps",
          ("steps", "steps_morning", "steps_afternoon", "steps_evening", "floors"),
          r"walk\w*|steps|stairs|stroll\w*|hik(e|es|ing)", includes=("exercise", "late_exercise"),
          tested_as="activity"),
    Topic("exercise", "Exercise", ("exercise_minutes", "tag:worked_out", *DISTANCES),
          r"exercis\w+|work(ed|ing)? ?outs?|gym|training|sports?|run(s|ning)?|jog\w*|swim\w*|cycling"
          r"|bik(e|ing)|weights|lifting|yoga|cardio", includes=("late_exercise",), tested_as="activity"),
    Topic("late_exercise", "Exercise close to bed", ("late_exercise_minutes",),
          r"exercis\w+|workouts?|training"),
    Topic("caffeine", "Caffeine",
          ("caffeine_mg", "late_caffeine_mg", "tag:caffeine", "tag:late_caffeine", "tag:coffee",
           "tag:drank_coffee"),
          r"caffein\w+|coffees?|espressos?|lattes?|cappuccinos?|decaf|colas?|(?<!herbal )tea|energy drinks?"),
    Topic("alcohol", "Alcohol", ("alcohol_drinks", "tag:alcohol"),
          r"alcohol\w*|beers?|wine|liquor|booze|nightcaps?|drinks|drinking|(a|one|\d) drink"),
    Topic("meals", "Meals", ("meal_to_bed_minutes", "tag:late_meal", "tag:ate_late"),
          r"meals?|eat(ing)?|ate|food|dinner|supper|snack\w*|fasting"),
    Topic("screens", "Screens", ("screen_minutes", "tag:screen_in_bed"), r"screens?|tv|phone|tablet|gaming"),
    Topic("naps", "Naps", ("nap_minutes",), r"nap(s|ped|ping)?|siesta"),
    Topic("timing", "Bed and wake times",
          ("bedtime", "wake_time", "bedtime_change_minutes", "wake_time_change_minutes"),
          r"bedtimes?|go to bed|in bed by|get up|wake time|alarm"),
    Topic("sleep_length", "More time in bed",
          ("sleep_minutes", "in_bed_minutes", "deep_minutes", "rem_minutes"),
          r"(time|longer|hours) in bed|sleep (longer|more)|bed earlier|earl(y|ier) (nights?|bedtime)|lie-in"
          r"|of sleep",
          includes=("timing",)),  # the step for a late bedtime is an earlier one
    Topic("falling_asleep", "Falling asleep", ("sleep_latency_minutes",), r"fall(ing)? asleep"),
    Topic("sleep_quality", "Restless nights",
          ("sleep_efficiency_pct", "sleep_quality_pct", "awake_minutes", "awakenings", "night_rating"),
          r"restless|awakenings?"),
    Topic("recovery", "Heart rate and recovery", ("resting_hr", "hrv_ms"), r"heart rate|hrv"),
    Topic("stress", "Stress", ("stress", "tag:tense", "tag:stressful_day"), r"stress\w*|wind(ing)? down"),
    Topic("mood", "Mood", ("mood", "tag:tired"), r"mood"),
    Topic("energy", "Energy and readiness", ("energy", "readiness"), r"readiness|energy(?! drink)"),
    Topic("soreness", "Soreness", ("soreness",), r"sore(ness)?"),
    Topic("training_load", "Easy days after hard ones", ("training_load",), r"(easy|hard) days?|load"),
    Topic("temperature", "Bedroom temperature", ("bedroom_temp_c",),
          r"temperature|thermostat|cool(er)?|heating", tested_as="room"),
    Topic("humidity", "Bedroom humidity", ("bedroom_humidity_pct",), r"(de)?humid\w*", tested_as="room"),
    Topic("light", "Bright light", (), r"bright light|light bright|light box|daylight"),
    Topic("weight", "Weight", ("weight_kg", EATEN), r"weight|diet\w*|calories"),
)
# fmt: on
TOPICS = {topic.key: topic for topic in _ALL}
_BY_METRIC = {name: topic for topic in _ALL for name in topic.metrics}
SET_BY_A_SCHEDULE = frozenset({"timing", "sleep_length"})  # a sleep schedule has the only say on these

# Advice on one of these can undo advice on the other.
_AT_ODDS = {
    frozenset({"exercise", "recovery"}): "One asks for more effort, and the other for easier days.",
    frozenset({"exercise", "training_load"}): "One asks for more effort, and the other for easier days.",
    frozenset({"steps", "recovery"}): "One asks for more effort, and the other for easier days.",
    frozenset({"exercise", "late_exercise"}): "More exercise has to fit in earlier in the day.",
    frozenset({"sleep_length", "falling_asleep"}): "More time in bed is wrong for someone who lies awake.",
    frozenset({"sleep_length", "sleep_quality"}): "More time in bed is wrong for someone who lies awake.",
}


def topic_of(name: str) -> Topic:
    """For a metric or a topic's key. A member's own tag is a topic of its own."""
    if known := TOPICS.get(name) or _BY_METRIC.get(name):
        return known
    return _by_itself(name, metric(name).label)


@lru_cache(maxsize=4096)
def _by_itself(name: str, label: str) -> Topic:
    return Topic(name, label, (name,), re.escape(label))


def suggested_topic(name: str) -> Topic:
    """As `topic_of`, but a tag joins the topic that it seems to name. It is a guess, so it ends nothing."""
    own = topic_of(name)
    return own if own.key in TOPICS else _named_in(own.label) or own


@lru_cache(maxsize=4096)
def _named_in(label: str) -> Topic | None:
    return next((topic for topic in _ALL if topic.named_in(label)), None)


def at_odds(one: str, other: str) -> str:
    """Why advice on these two topics may conflict, or nothing."""
    return _AT_ODDS.get(frozenset({one, other}), "")
