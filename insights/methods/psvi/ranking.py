"""The order in which a member's findings are shown: useful ones first, and the top few unlike each other."""

from collections.abc import Mapping, Sequence
from typing import Protocol

# These values were chosen by judgement.
PRIOR_VOTES = 3  # on each side, so that one opinion does not bury a family
SAME_TOPIC, SAME_FAMILY = 0.4, 0.7  # what is left of a finding's worth after one like it


class Ranked(Protocol):
    @property
    def family(self) -> str: ...
    @property
    def topic(self) -> str: ...
    @property
    def priority(self) -> float: ...


def usefulness(liked: Mapping[str, int], disliked: Mapping[str, int]) -> dict[str, float]:
    """By family, twice the Beta posterior's share of likes: from 0 to 2, and 1 with no feedback."""
    votes = {family: (liked.get(family, 0), disliked.get(family, 0)) for family in {*liked, *disliked}}
    return {
        family: 2 * (up + PRIOR_VOTES) / (up + down + 2 * PRIOR_VOTES) for family, (up, down) in votes.items()
    }


def varied_order(items: Sequence[Ranked], usefulness: Mapping[str, float]) -> list[int]:
    """Indexes into `items`. Each pick is the worthiest left, and lowers the worth of those like it."""
    worth = {index: item.priority * usefulness.get(item.family, 1) for index, item in enumerate(items)}
    order = []
    while worth:
        best = max(worth, key=worth.__getitem__)
        order.append(best)
        del worth[best]
        for index in worth:
            worth[index] *= _novelty(items[index], items[best])
    return order


def _novelty(item: Ranked, shown: Ranked) -> float:
    by_topic = SAME_TOPIC if item.topic == shown.topic else 1
    by_family = SAME_FAMILY if item.family == shown.family else 1
    return by_topic * by_family
