"""What Cairn can tell from a tag's name."""

import re

from insights.catalogue.contexts import WORK, Form


def _words(pattern: str) -> re.Pattern[str]:
    """Whole words of a tag, or their plurals."""
    return re.compile(rf"(?<![^:_])({pattern})s?(?![^_])")


_ROSTER = _words(r"(night)?shift|on_call|travel\w*|jet_?lag|flight")
_UNWELL = _words(r"sick\w*|ill|illness|unwell|fever|flu|covid\w*|injur\w+|surgery")
_MEDICINES = _words(
    r"medic\w+|med|pill|drug|prescri\w+|melatonin|cpap|sleep_aid|painkiller|dose|dosage|inhaler|injection"
    r"|supplement|vitamin|magnesium|insulin|aspirin|paracetamol|acetaminophen|naproxen|lithium|codeine|hrt|cbd"
    r"|anti(biotic|depressant|histamine)|beta_blocker|steroid|ssri|topiramate|ozempic|wegovy|tylenol|advil"
    # Stems that the generic names of whole classes of drug share.
    r"|[a-z]*(triptan|gepant|profen|fenac|olol|azepam|azolam|pidem|piclone|oxetine|opram|traline|triptyline"
    r"|formin|statin|sartan|prazole|cillin|mycin|glutide|zepatide|umab|thyroxine|gabalin|pentin|isone|izine)"
)
_CONDITIONS = _words(r"period|menstru\w+|pregnan\w+|pain|migraine|headache")
_CARE = _words(r"therapy|rest|recovery")
_HARMS = (
    r"alcohol\w*|beer|wine|booze|nightcap|liquor|spirit|whiske?y|vodka|gin|rum|cocktail|cider|prosecco"
    r"|champagne|caffeine|coffee|espresso|latte|cappuccino|cola|energy_drink|smok\w+|cigar(ette)?|nicotine"
    r"|tobacco|vap\w+|cannabis|marijuana|weed|stay[a-z]*_up"
)
_HARMFUL = _words(_HARMS)
# Only right beside the harm: "free beer" and "gin, no ice" are not abstaining.
_ABSTAINING = _words(rf"(no|without)_(late_|evening_)?({_HARMS})|({_HARMS})s?_free")
_SAYS_ITSELF = {
    "activity": _words(
        r"gym|work(ed)?_?out|exercis\w+|train\w*|sports?|run\w*|walk\w*|hik\w+|steps|sedentary"
    ),
    "late_exercise": _words(r"gym|work(ed)?_?out|exercis\w+|train\w*|sports?|run\w*"),
    "caffeine": _words(r"caffein\w+|coffee|tea|espresso|cola|energy"),
    "alcohol": _words(r"alcohol\w*|beer|wine|drinks?|liquor|party|pub"),
    "meals": _words(r"meals?|ate|eat\w*|food|dinner|snack\w*"),
    "screens": _words(r"screens?|tv|phone|gaming|movie|device"),
    "timing": _words(r"late_night|bedtime|stayed_up"),
}


def means_unwell(tag: str) -> bool:
    return bool(_UNWELL.search(tag))


def names_a_medicine(tag: str) -> bool:
    return bool(_MEDICINES.search(tag))


def is_roster(name: str) -> bool:
    """A tag for a shift or a journey."""
    return name.startswith("tag:") and bool(_ROSTER.search(name))


def is_upheaval(tag: str) -> bool:
    """What befalls a member and moves everything at once: shifts, travel and illness."""
    return bool(_ROSTER.search(tag)) or means_unwell(tag)


def form_of_tag(tag: str) -> Form | None:
    """None for a tag that is never a context: nobody should be nudged about it, or led to blame it."""
    if any(words.search(tag) for words in (_UNWELL, _MEDICINES, _CONDITIONS, _CARE)):
        return None
    return Form.ROSTER if tag == WORK or _ROSTER.search(tag) else Form.TAG


def objection(tag: str, healthy: int) -> str:
    """Why a member's own tag cannot be a lever in this direction, or nothing if it can."""
    if is_upheaval(tag):
        return "Shifts, illness and travel are allowed for in every rule, and are never advised on."
    if _MEDICINES.search(tag):
        return "Cairn gives no advice on medicines or treatment."
    if _CONDITIONS.search(tag):
        return "That is not a habit that anyone chooses, so Cairn gives no advice on it."
    abstaining = not _HARMFUL.search(_ABSTAINING.sub("", tag))
    if _HARMFUL.search(tag) and (healthy > 0) != abstaining:
        return "Cairn never advises more alcohol, caffeine or smoking, or staying up longer."
    return ""


def topics_implied_by(tag: str) -> frozenset[str]:
    """More caffeine on days tagged "coffee" is true by definition, and is not told."""
    return frozenset(topic for topic, words in _SAYS_ITSELF.items() if words.search(tag))
