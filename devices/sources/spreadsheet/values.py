"""The values of a table's metric columns, with care for the scales that people use without saying so."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from devices.metrics import Unit, metric
from devices.reading.cells import Cells, plain
from devices.reading.coded import Coded, coded
from devices.reading.measures import conversion
from devices.reading.numbers import number, readings
from devices.reading.report import Report
from devices.sources.spreadsheet.names import named_unit
from devices.units import CUP_MG

ColumnValues = Coded[float | None]

NIGHT_LENGTHS = ("sleep_minutes", "in_bed_minutes")
HAS_OTHER_UNITS = (Unit.MINUTES, Unit.KG, Unit.CELSIUS, Unit.MG, Unit.KM, Unit.KCAL)
HOUR, DAY = 60, 24 * 60
# A column of bare numbers that never pass this one is in a larger unit, of this size.
LARGER_UNITS = {
    **dict.fromkeys(NIGHT_LENGTHS, (24, "hours", HOUR)),
    **dict.fromkeys(("caffeine_mg", "late_caffeine_mg"), (12, f"cups of {CUP_MG} mg", CUP_MG)),
}


def metric_columns(
    columns: Mapping[str, Cells], units: Mapping[str, str], report: Report
) -> dict[str, ColumnValues]:
    values = {name: _values(name, cells, units[name], report) for name, cells in columns.items()}
    if {"bedtime", "wake_time"} <= values.keys() and (lacking := _lacking_pm(values)).any():
        report.note(
            "Bedtimes such as 10:30 were read as evening times, where the wake times show them to be."
        )
        pairs = coded(zip(values["bedtime"], lacking.tolist(), strict=True))
        values["bedtime"] = pairs.map(
            lambda pair: (pair[0] + DAY / 2) % DAY if pair[0] and pair[1] else pair[0]
        )
    return values


def unit_of(name: str, cells: Cells) -> str:
    """From the column's header, a row of units below it, or a mapping such as `weight_lb`."""
    below = plain("".join(cells.texts.distinct[:1])).strip("()[]°")
    if below and conversion(metric(name), below):
        return below
    answer = cells.origin.context.answers.columns.get(cells.name, name)
    return named_unit(name, cells.name) or ("" if answer == name else named_unit(name, answer))


def _values(name: str, cells: Cells, unit: str, report: Report) -> ColumnValues:
    entry = metric(name)
    if entry.unit is Unit.SCALE and _is_on_a_longer_scale(cells, entry.high):
        report.note(
            f"“{cells.name}” was not read: it goes past {entry.high:g}, "
            f"and Cairn needs a scale of {entry.low:g} to {entry.high:g}."
        )
        return cells.texts.map(lambda _: None)
    values = cells.values(name, unit)
    if unit or entry.unit not in (*HAS_OTHER_UNITS, Unit.PERCENT):
        return values
    bare = {text for text, cleaned in cells.filled.items() if readings(cleaned)}
    pairs = list(zip(cells.texts.distinct, values.distinct, strict=True))
    largest = max((value for text, value in pairs if value and text in bare), default=0)
    most, larger, size = LARGER_UNITS.get(name, (0, "", 1))
    if 0 < largest <= most:
        report.note(f"“{cells.name}” has no unit and no value over {most}, so it was read as {larger}.")
        scaled = {text: value * size if value and text in bare else value for text, value in pairs}
        return cells.texts.map(scaled.get)
    if entry.unit is Unit.PERCENT and 0 < largest <= 10:
        report.note(f"“{cells.name}” was not read: it looks like a rating, and Cairn needs 0 to 100.")
        return values.map(lambda _: None)
    if bare and entry.unit in HAS_OTHER_UNITS:
        report.note(
            f"“{cells.name}” has no unit, so it was read in {entry.unit.value}. "
            "For another unit, end the column's name with it, as in “Weight (lb)” or “Exercise (h)”."
        )
    return values


def _is_on_a_longer_scale(cells: Cells, top: float) -> bool:
    """One 7 is a slip. If there are many, then the 4s do not mean what Cairn's do either."""
    high = {text for text, cleaned in cells.filled.items() if (number(cleaned, ".") or 0) > top}
    count = len(cells.texts.where(high.__contains__))
    return count > 2 and count > len(cells.texts.where(cells.filled.get)) / 10


def _lacking_pm(values: Mapping[str, ColumnValues]) -> NDArray[np.bool_]:
    """The rows in which 11:00 stands for 23:00, each by its own wake time and length, or else by the rest."""
    bed, wake = _array(values["bedtime"]), _array(values["wake_time"])
    slept = next((_array(values[name]) for name in NIGHT_LENGTHS if name in values), bed * np.nan)
    span, may = (wake - bed) % DAY, (bed >= 6 * HOUR) & (bed < 13 * HOUR)
    too_short_then = (span <= 12 * HOUR) | (slept > span - 12 * HOUR + HOUR)
    sure = may & ~too_short_then & ((span > 16 * HOUR) | (slept > 0)) & ~np.isnan(span)
    is_habit = sure.sum() > (may & too_short_then).sum()
    lacking: NDArray[np.bool_] = may & ~too_short_then if is_habit else sure
    return lacking


def _array(column: ColumnValues) -> NDArray[np.float32]:
    return np.array(column.distinct, np.float32)[column.codes]
