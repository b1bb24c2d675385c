"""Habits that travel together, by Apriori. Exploratory: for the coach's eyes, and never advice.

Apriori is the baseline of Härmä and Helaoui, and the tests are Cairn's: see docs/methods.md. Counts are of
days, and lift is a ratio.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import bdtrc

from devices.daytable import DayTable, Flags, Floats
from devices.metrics import in_order, is_tag, metric
from insights.catalogue.contexts import DAY_NAMES
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.tags import topics_implied_by

# These values were chosen by judgement.
FEWEST_DAYS = 6
MOST_TAGS = 12  # with at most three items to a group, this bounds the search
MOST_GROUPS = 5
LEAST_LIFT = 1.5
FALSE_GROUPS = 0.1  # expected per member, if days and habits were independent

# A habit is present on the member's own highest (1) or lowest (-1) third of days.
_HABITS = {
    "meal_to_bed_minutes": (-1, "late meals"),
    "alcohol_drinks": (1, "alcohol"),
    "caffeine_mg": (1, "extra caffeine"),
    "late_caffeine_mg": (1, "late caffeine"),
    "screen_minutes": (1, "long screen time"),
    "exercise_minutes": (1, "extra exercise"),
    "nap_minutes": (1, "naps"),
    "stress": (1, "high stress"),
    "bedtime": (1, "late bedtimes"),
}


@dataclass(frozen=True)
class Together:
    sentence: str
    days: int  # on which all of it happened
    metrics: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Item:
    words: str
    metric: str  # empty for a day of the week
    topics: frozenset[str]  # items that share one are linked by definition
    present: Flags
    known: Flags

    @cached_property
    def share_nearby(self) -> Floats:
        """Its share of the four weeks around each day. Habits taken up in one month meet by chance."""
        hits, days = (np.convolve(each, np.ones(29))[14:-14] for each in (self.present, self.known))
        share: Floats = hits / np.maximum(days, 1)
        return share


def travel_together(table: DayTable) -> list[Together]:
    """A few groups of two or three habits, or two and a weekday, that meet more often than chance allows."""
    items = [item for item in _items(table) if item.present.sum() >= FEWEST_DAYS]
    if sum(bool(item.metric) for item in items) < 2:
        return []
    groups = [group for group in _frequent(items) if _worth_asking(group)]
    judged = [(chance, group) for group in groups if (chance := _chance(group)) * len(groups) <= FALSE_GROUPS]
    taken: list[list[_Item]] = []
    for _, group in sorted(judged, key=lambda pair: (-len(pair[1]), pair[0])):
        if all(len(_topics(group) & _topics(other)) < 2 for other in taken):
            taken.append(group)
    return [_tell(group) for group in taken[:MOST_GROUPS]]


def _items(table: DayTable) -> Iterator[_Item]:
    for name, (sign, words) in _HABITS.items():
        if name in table.columns and (known := np.isfinite(table.columns[name])).any():
            column = sign * table.columns[name]
            topics = {MEASUREMENTS[name].topic} | ({"timing"} if name == "meal_to_bed_minutes" else set())
            yield _Item(words, name, frozenset(topics), column > np.nanquantile(column, 2 / 3), known)
    for name in table.most_varied(filter(is_tag, table.columns), MOST_TAGS):
        marks, implied = table.columns[name], topics_implied_by(name) - {"late_exercise"} or frozenset([name])
        yield _Item(f"“{metric(name).label}”", name, implied, marks == 1, np.isfinite(marks))
    for day, name in enumerate(DAY_NAMES):
        yield _Item(
            f"{name.title()}s", "", frozenset([name]), table.weekdays == day, np.ones(len(table), bool)
        )


def _frequent(items: list[_Item]) -> list[list[_Item]]:
    import pandas as pd
    from mlxtend.frequent_patterns import apriori

    days = pd.DataFrame(np.column_stack([item.present for item in items]))
    found = apriori(days, min_support=(FEWEST_DAYS - 0.5) / len(days), max_len=3)
    return [[items[index] for index in sorted(indexes)] for indexes in found["itemsets"]]


def _topics(group: list[_Item]) -> set[str]:
    return {min(item.topics) for item in group}


def _worth_asking(group: list[_Item]) -> bool:
    topics = [topic for item in group for topic in item.topics]
    return sum(bool(item.metric) for item in group) >= 2 and len(topics) == len(set(topics))


def _days_of_rest(item: _Item, group: list[_Item]) -> Flags:
    """The days with the rest of the group, on which it is known whether the item was there too."""
    days: Flags = np.logical_and.reduce([each.known if each is item else each.present for each in group])
    return days


def _chance(group: list[_Item]) -> float:
    """The p of the item that belongs least, so that no group carries a passenger."""
    worst = 0.0
    for item in group:
        days = _days_of_rest(item, group)
        hits, expected = item.present[days].sum(), item.share_nearby[days].sum()
        if hits < LEAST_LIFT * expected:
            return 1.0
        worst = max(worst, float(bdtrc(hits - 1, days.sum(), expected / days.sum())))
    return worst


def _tell(group: list[_Item]) -> Together:
    first, *others = (item for item in group if item.metric)
    weekday = "".join(f" on {item.words}" for item in group if not item.metric)
    met = first.present[_days_of_rest(first, group)]
    hits, days, usual = int(met.sum()), len(met), first.present[first.known].mean()
    company = " and ".join(item.words for item in others)
    sentence = (
        f"{first.words} with {company}{weekday}: on {hits} of the {days} "
        f"{weekday.removeprefix(' on ') or 'days'} with {company}, against {usual:.0%} of all days."
    )
    metrics = tuple(in_order(item.metric for item in (first, *others)))
    return Together(sentence[0].upper() + sentence[1:], hits, metrics)
