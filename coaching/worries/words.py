"""Words that should bring the coach soon. A match only warns them: it pauses and decides nothing."""

import re

SELF_HARM, DROWSY = "thoughts of self-harm", "drowsy driving"
_SLEEPY = (
    r"drows\w*|doz(?:e|ed|es|ing|y)|nod\w* off|drift\w* off|asleep|sleepy|micro-?sleep\w*"
    r"|(?:stay|keep)\w* (?:\w+ )?awake|eyes (?:open|clos\w*|shut)"
)
_DRIVING = r"driv(?:e|es|ing)|drove|wheel|motorway|highway|freeway|traffic|red light|(?:the|my) car"
_SELF_HARM = (
    r"suicid\w*|self[- ]harm\w*|(?:kill|harm)\w* myself|end\w* (?:my (?:own )?life|it all)"
    r"|tak(?:e|ing) my (?:own )?life(?! back)|(?:want|wanted|wanting) to (?:die|be dead)|overdos\w*"
    r"|better off (?:dead|without me)|wish\w* I (?:was|were) dead|no reason to live"
    r"|(?:not|isn.?t) worth living|(?:not|don.?t) want to (?:be alive|live any ?more)"
)
# Everyday talk of poor sleep, which would wake a coach for nothing.
_IDIOMS = (
    r"sleep drive|traffic noise|(?:noise|sound) (?:of|from) (?:the )?(?:traffic|motorway|highway|freeway)"
    r"|(?:driv(?:e|es|ing)|drove) (?:me|us) (?:mad|crazy|nuts|insane|up the wall)"
)
# A text matches when it has every pattern. "Not drowsy when driving" does too, and the coach can tell.
_WORRIES = {SELF_HARM: (_SELF_HARM,), DROWSY: (_SLEEPY, _DRIVING)}


def worry_in(text: str) -> str:
    """What it may be about, or nothing."""
    text = " ".join(text.replace("_", " ").split())  # a tag has "_" between its words
    text = re.sub(rf"\b(?:{_IDIOMS})\b", "", text, flags=re.IGNORECASE)
    for worry, patterns in _WORRIES.items():
        if all(re.search(rf"\b(?:{words})\b", text, re.IGNORECASE) for words in patterns):
            return worry
    return ""
