"""What the science hands to the product: findings before they are stored, and their words and pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Draft:
    """A finding that meets the bar for a coach's review. `facts` and `evidence` are plain JSON."""

    key: str  # the same from night to night, and unique within the member
    family: str  # the key of the catalogue entry that allows it
    topic: str  # shared by findings that say the same in other words, such as one lever's rules
    metrics: tuple[str, ...]  # every stored metric that it was made from, confounders too
    confidence: float  # 0 to 1
    priority: float  # 0 to 1: how much it deserves a coach's time
    facts: dict[str, Any]  # the columns of the CSV export, and whatever its sentence needs
    evidence: dict[str, Any]  # the days behind it


@dataclass(frozen=True)
class Group:
    label: str
    values: list[float]  # in the stored unit
    dates: list[str]  # ISO, one for each value


def dates_from(start: str, days: Sequence[int]) -> list[str]:
    """Evidence counts its days from a start, which takes a third of the room of dates."""
    dates: list[str] = (np.datetime64(start) + np.array(days, int)).astype(str).tolist()
    return dates


@dataclass(frozen=True)
class Picture:
    """Days as dots, a row for each group with its mean marked."""

    metric: str
    title: str
    groups: list[Group]
    guideline: float | None = None
    caption: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""


@dataclass(frozen=True)
class Account:
    """A finding told in a member's units. All text is plain, never HTML."""

    title: str  # a few words
    sentence: str  # addressed to the member, with real numbers
    action: str  # one safe, concrete step: the draft of a recommendation
    why_sure: str  # a sentence or two for the coach
    picture: Picture
    statistics: list[tuple[str, str]] = field(default_factory=list)  # one click deeper
    tables: list[Table] = field(default_factory=list)
    # What else the same change goes with: (outcome, effect) under Worse, Better and Unclear.
    other_outcomes: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
