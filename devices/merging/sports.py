"""Which distance a workout counts towards, from its sport as any vendor writes it, in their languages."""

import re
from functools import lru_cache

from devices.metrics import CYCLING, RUNNING, WALKING

OTHER, MIXED = "other", "mixed"
# The first that fits wins: a "treadmill walk" is a walk, and "Skilanglauf" is no run. Each begins a word.
_SPORTS = {
    MIXED: r"multi|(tri|du|bi)at?h?lon|brick|swim ?(bike|run)",
    OTHER: r"ski(?!p)|\w*skat|snow|\w*(lang|eis)lauf|narci|sí|esqu[ií]|sci\b|motor|horse|golf",
    CYCLING: r"(e |hand)?(cycl|bik)|\w*bik(e|ing)|(e ?|virtual ?)?ride\b|spinning|mtb|\w*radfahr|rennrad"
    r"|v[eé]lo|vtt|cicl|bici|pedal|\w*fiets|wielren|cykl|sykl|kolar|\w*rower\w|jazda na rower|kerékpár",
    WALKING: r"walk|hik(e|ing)|gehen|spazier|wander|marche|randonn|camin|cammin|sender|escursion|wandel"
    r"|g[aå]nge?\b|gåing|promenad|vandr|chodz|chód|spacer|gyalog|séta",
    RUNNING: r"(trail|ultra|virtual)?run(s|ning)?\b|jog|treadmill|\w*lauf(en)?\b|laufband|course\b"
    r"|carrera|correr|corrida|corsa|hardlo|loopband|l[öøo]p(n?ing|band)|løb|bieg|\w*futás",
}
# Any other sport with a distance may be a run in a language that is not above.
_NONE_OF_THEM = (
    r"swim|schwimm|nata|nuot|zwem|row|ruder|paddl|kayak|canoe|surf|sail|ellip|stair|cross ?fit|strength"
    r"|weight|yoga|soccer|football|tennis|hockey|basketball|climb"
)
_UNNAMED = r"(other|workout|sports?|generic|exercise|activity|unknown|uncategorized)?"


def sport_words(sport: str) -> str:
    """Vendors write `trail_running`, `TraditionalStrengthTraining` and `Weight Training`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", sport[:60]).strip()


@lru_cache(maxsize=1024)
def kind_of_sport(sport: str, has_distance: bool) -> str:
    """A metric of distance, OTHER, MIXED, or '' where the sport could be any."""
    words = sport_words(sport).casefold()
    for kind, pattern in (*_SPORTS.items(), (OTHER, _NONE_OF_THEM)):
        if re.search(rf"\b({pattern})", words):
            return kind
    return "" if has_distance or re.fullmatch(_UNNAMED, words) else OTHER
