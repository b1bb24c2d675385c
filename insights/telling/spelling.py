"""A member's tags as they wrote them. A tag's name keeps neither its capitals nor its punctuation."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, cast

from devices.metrics import metric
from insights.telling.finding_text import FindingText

_QUOTED = re.compile(r"(?<=“)[^“”]+(?=”)")


def respelled(text: FindingText, spellings: Mapping[str, str]) -> FindingText:
    """Only where a tag is quoted or stands alone, since one such as "IT" is also an ordinary word."""
    labels = ((metric(name).label.lower(), spelling) for name, spelling in spellings.items())
    special = {label: spelling for label, spelling in labels if spelling not in (label, label.capitalize())}
    return cast(FindingText, _respelled(text, special)) if special else text


def _respelled(part: Any, spellings: Mapping[str, str]) -> Any:
    if isinstance(part, str):
        alone = spellings.get(part.lower())
        return alone or _QUOTED.sub(lambda quoted: spellings.get(quoted[0].lower(), quoted[0]), part)
    if isinstance(part, list | tuple):
        return type(part)(_respelled(each, spellings) for each in part)
    if is_dataclass(part) and not isinstance(part, type):
        names = [field.name for field in fields(part) if field.name not in ("metric", "values", "dates")]
        return replace(part, **{name: _respelled(getattr(part, name), spellings) for name in names})
    return part
