"""A member's tags as they wrote them, in every part of a finding's words and picture."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, cast

from devices.units import Units
from insights.telling.finding_text import FindingText


def respelled(text: FindingText, units: Units) -> FindingText:
    return cast(FindingText, _respelled(text, units)) if units.spellings else text


def _respelled(part: Any, units: Units) -> Any:
    if isinstance(part, str):
        return units.spelled(part)
    if isinstance(part, list | tuple):
        return type(part)(_respelled(each, units) for each in part)
    if is_dataclass(part) and not isinstance(part, type):
        names = [field.name for field in fields(part) if field.name not in ("metric", "values", "dates")]
        return replace(part, **{name: _respelled(getattr(part, name), units) for name in names})
    return part
