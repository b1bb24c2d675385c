"""A workout's distance, heart rate, load and effort. One that is amiss never costs the workout itself."""

from collections.abc import Iterator, Sequence
from typing import Any

from devices.reading.cells import Cells
from devices.reading.report import Ambiguous

METRES = {"m": 1, "km": 1000, "mi": 1609.344, "yd": 0.9144}
METRES |= {"kilometer": METRES["km"], "mile": METRES["mi"]}


def number(field: Any, factor: float | None = 1) -> float | None:
    """A number from JSON or XML, in Cairn's unit. Vendors write 0 for what they did not measure."""
    try:
        return float(field) * factor or None if factor else None
    except (TypeError, ValueError):
        return None


def metres(field: Any, unit: Any) -> float | None:
    return number(field, METRES.get(str(unit).lower()))


def amounts(cells: Cells, factor: float = 1) -> Sequence[float | None]:
    try:
        return [number(value, factor) for value in cells.numbers(high=10**9)]
    except Ambiguous:
        cells.origin.context.report.note(f"“{cells.name}” is left out, as its decimal mark is not clear.")
        return [None] * len(cells.texts)


def by_workout(**columns: Sequence[float | None]) -> list[dict[str, Any]]:
    """For each row, the keywords of its Workout."""
    rows: Iterator[tuple[float | None, ...]] = zip(*columns.values(), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
