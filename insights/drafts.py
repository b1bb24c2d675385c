"""What the science hands to the product: findings before they are stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from insights.facts import Facts

Json = Mapping[str, Any]  # a finding's evidence, or a part of it


@dataclass(frozen=True)
class Draft:
    """A finding that meets the bar for a coach's review. `facts` and `evidence` are plain JSON."""

    key: str  # the same from night to night, and unique within the member
    family: str  # the key of the catalogue entry that allows it
    topic: str  # shared by findings that say the same in other words, such as one lever's rules
    metrics: tuple[str, ...]  # every stored metric that it was made from, confounders too
    confidence: float  # 0 to 1
    priority: float  # 0 to 1: how much it deserves a coach's time
    facts: Facts  # the columns of the CSV export, and whatever its sentence needs
    evidence: dict[str, Any]  # the days behind it
