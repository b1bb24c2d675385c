"""The guidelines behind the catalogue's marks, by topic. Each is cited only for what it says."""

from collections.abc import Iterable

_QUALITY = (
    "Efficiency from 85% and falling asleep within 30 minutes: the National Sleep Foundation's indicators of "
    "good sleep (Ohayon et al., Sleep Health 2017)."
)
_REGULAR = (
    "Regular sleep went with lower mortality in an observational study (Windred et al., Sleep 2024). "
    "The marks in minutes are Cairn's own."
)
_BY_TOPIC = {
    "sleep_length": "7 hours or more: the American Academy of Sleep Medicine and the Sleep Research Society "
    "(Watson et al., Sleep 2015).",
    "falling_asleep": _QUALITY,
    "sleep_quality": _QUALITY,
    "timing": _REGULAR,
    "exercise": "150 minutes a week: the World Health Organization (Bull et al., Br J Sports Med 2020).",
    "steps": "7,000 steps a day is a review's proposal, and no official guideline (Ding et al., Lancet "
    "Public Health 2025).",
    "caffeine": "A coffee about 9 hours before bed or earlier: Gardiner et al., Sleep Med Rev 2023.",
    "alcohol": "Alcohol and the heart during sleep: Pietilä et al., JMIR Ment Health 2018.",
}


def citations(topics: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(_BY_TOPIC[topic] for topic in topics if topic in _BY_TOPIC))
