"""The app writes a stage in the phone's language, with or without accents, a gender or the word for sleep."""

import re
import unicodedata

from devices.reading.stages import Stage

# Patterns for the start of a word. The first stage that fits wins, so "sono profundo" is deep sleep.
_STARTS = {
    Stage.IN_BED: r"in ?bed|im bett|au lit|(en la|en|na) cama|a letto",
    Stage.DEEP: r"deep|tief|prof[ou]nd|diep",
    Stage.REM: r"rem\b|remschlaf|remslaap|paradox|mor\b",
    Stage.CORE: r"core|light|kern|leicht|licht|leger|liger|legger|leve\b|principal|ess?en[cz]ial|nucle",
    Stage.AWAKE: r"awake|wach|r?eveil|despiert|svegli|veglia|acordad|wakker",
    Stage.ASLEEP: r"asleep|unspecified|schlafend|endormi|dormid|durmiendo|addormentat|dormindo|adormecid"
    r"|slapend|(sleep|schlaf|sommeil|sueno|sonno|sono|slaap)$",
}
_PATTERNS = {stage: re.compile(rf"\b(?:{starts})") for stage, starts in _STARTS.items()}


def stage_named(name: str) -> Stage | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_-]+", " ", name[:100].strip())  # also "AsleepDeep"
    plain = "".join(
        c for c in unicodedata.normalize("NFKD", words.casefold()) if not unicodedata.combining(c)
    )
    return next((stage for stage, pattern in _PATTERNS.items() if pattern.search(plain)), None)
