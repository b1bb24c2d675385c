"""How the practice's own measures enter the catalogue, and which of them are never advised on."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Generic, TypeVar

from devices.metrics import tag_name
from devices.own_measures import OWN_PREFIX, OwnMeasure, is_own, own_measure
from insights.catalogue.tags import names_a_medicine, objection

Entry = TypeVar("Entry")
_DOSES = re.compile(r"\b(mg|mcg|µg|ug|iu|dose|tablet|pill|capsule|puff|drop|injection|patch|spray)(e?s)?\b")


class WithOwn(dict[str, Entry], Generic[Entry]):
    """Shipped entries by metric. Asked for an own measure, it makes the entry. It never lists those."""

    def __init__(self, shipped: Mapping[str, Entry], make: Callable[[OwnMeasure], Entry]) -> None:
        super().__init__(shipped)
        self._make = lru_cache(maxsize=1024)(make)

    def __missing__(self, name: str) -> Entry:
        if not is_own(name):
            raise KeyError(name)
        return self._make(own_measure(name))


def seems_a_medicine(own: OwnMeasure) -> bool:
    """No list of words knows them all, so the coach is asked too, and the lead reads each habit."""
    by_unit = not own.is_outcome and bool(_DOSES.search(own.unit.casefold()))
    return by_unit or any(map(names_a_medicine, _as_tags(own)))


def why_never_advice(own: OwnMeasure) -> str:
    """For a habit: why no lead can accept it, or nothing if one can."""
    if own.medicine:
        return "Cairn gives no advice on medicines or treatment."
    return next(filter(None, (objection(tag, own.better) for tag in _as_tags(own))), "")


def _as_tags(own: OwnMeasure) -> tuple[str, str]:
    return tag_name(own.name.removeprefix(OWN_PREFIX)), tag_name(own.label)
