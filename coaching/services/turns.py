import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# For sweeps that hold no lease. It ends before the next ring, so two workers seldom take the same members.
TURN_SECONDS = 4


def for_a_turn(owed: Iterable[T], seconds: float) -> Iterator[T]:
    """As much as there is time for, and always the first."""
    ends = time.monotonic() + seconds
    for work in owed:
        yield work
        if time.monotonic() > ends:
            return
