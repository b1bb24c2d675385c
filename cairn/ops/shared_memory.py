"""Numbers that the processes of one `serve` share. As files, rings and pulses would keep a disk busy."""

import mmap
from collections.abc import Sequence

_slots: dict[str, "memoryview[float]"] = {}


def share(names: Sequence[str]) -> None:
    """Call it before they are forked."""
    numbers = memoryview(mmap.mmap(-1, 8 * len(names))).cast("d")
    _slots.update({name: numbers[place : place + 1] for place, name in enumerate(names)})


def put(name: str, number: float) -> bool:
    """False where it is not shared, as in a command."""
    if name in _slots:
        _slots[name][0] = number
    return name in _slots


def held() -> dict[str, float]:
    """All but the zeros."""
    return {name: number for name, slot in _slots.items() if (number := slot[0])}
