"""What a goal in words alone seems to be about. A guess from English words, so it sets no target."""

import re
from functools import lru_cache

from devices.metrics import CYCLING, RUNNING, WALKING
from devices.own_measures import own_measures
from insights.catalogue.topics import TOPICS
from insights.methods.weight import WEIGHT

_MASS = r"[\d.,]*\s*(kgs?|kilo\w*|lbs?|pounds?|stone)"
_FAR = r"(?=.*(\d ?(k(?! steps)|kms?|mi)|kilomet\w+|miles?|mileage|distance|marathon)\b)"
_WISHES = (
    (rf"(run(s|ning)?|jog\w*){_FAR}|marathon", (RUNNING,)),
    (rf"(cycl(e|ing)|bik(e|ing)|rid(e|ing)){_FAR}", (CYCLING,)),
    (rf"(walk\w*|hik(e|es|ing)){_FAR}", (WALKING,)),
    (
        r"l(ie|ying) awake|(fall(ing)? a|(get(ting)?|back) to )sleep|insomnia",
        ("sleep_latency_minutes", "night_rating"),
    ),
    (r"sleep\w*|nights?|rested", ("sleep_minutes", "night_rating", "sleep_quality_pct", "in_bed_minutes")),
    (  # but neither "weight training" nor "squat 100 kg"
        rf"(?<!lift )weigh(t|ing)?(?![ -](training|lifting))|slim\w*"
        rf"|(los\w+|drop|shed|gain|put on|down to|get to|under|reach) (\w+ )?{_MASS}",
        (WEIGHT,),
    ),
    (
        rf"{TOPICS['exercise'].words}|marathon|triathlon|race|(5|10) ?k|fit(ter|ness)?|strong(er)?|active",
        ("exercise_minutes", "training_load"),
    ),
    (r"energy(?! drink)|tired\w*|fatigue|exhausted|rested", ("energy", "readiness")),
    (r"calm\w*|relax\w*|anxi\w+", ("stress",)),
    (r"happ(y|ier)", ("mood",)),
    (r"drink (less|on)(?! (coffee|caffeine|tea|cola|soda))|less drink", ("alcohol_drinks",)),
    *(
        (TOPICS[key].words, TOPICS[key].metrics[:1])
        for key in ("steps", "caffeine", "alcohol", "screens", "stress", "mood", "soreness")
    ),
)


def wished_for(text: str) -> list[str]:
    """Metrics, in the order in which the words name them."""
    own = tuple((each.label, name) for name, each in own_measures().items() if not each.retired)
    return list(_matched(text, own))


# The queue asks this of every member's goals. The practice's measures are in the key, so it is never stale.
@lru_cache(maxsize=2**15)
def _matched(text: str, measures: tuple[tuple[str, str], ...]) -> tuple[str, ...]:
    own = [(re.escape(label) + "s?", (name,)) for label, name in measures]
    found = [
        (match.start(), names)
        for words, names in (*own, *_WISHES)
        if (match := re.search(rf"\b({words})\b", text, re.IGNORECASE))
    ]
    found.sort(key=lambda each: each[0])
    return tuple(dict.fromkeys(name for _, names in found for name in names))
