"""A finding as it is told: its words, its picture and the tables behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Group:
    label: str
    values: list[float]  # in the stored unit
    dates: list[str]  # ISO, one for each value


def dates_from(start: str, days: Sequence[int]) -> list[str]:
    """Evidence counts its days from a start, which takes a third of the room of dates."""
    dates: list[str] = (np.datetime64(start) + np.array(days, "timedelta64[D]")).astype(str).tolist()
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
class EvidenceTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""


@dataclass(frozen=True)
class FindingText:
    """A finding told in a member's units. All text is plain, never HTML."""

    title: str  # a few words
    sentence: str  # addressed to the member, with real numbers
    action: str  # one safe, concrete step: the draft of a recommendation. Empty if it makes no card
    why_sure: str  # a sentence or two for the coach
    picture: Picture
    statistics: list[tuple[str, str]] = field(default_factory=list)  # one click deeper
    tables: list[EvidenceTable] = field(default_factory=list)
    # What else the same change goes with: (outcome, effect) under Worse, Better and Unclear.
    other_outcomes: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
