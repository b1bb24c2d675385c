"""MenstrualCycles.json of an account export. Only a cycle with an actual length is more than a prediction."""

import re
from collections.abc import Iterator
from datetime import UTC, timedelta

from devices.events import Daily
from devices.metrics import CONTRACEPTION
from devices.reading.entries import JsonObject, each, is_json_with, load_entries
from devices.reading.periods import period_days
from devices.reading.source import Context, File
from devices.reading.stamps import stamp

# Garmin does not list its values, so any that is not plainly a no counts.
_NO_HORMONES = re.compile(r"|no|none|false|0|unknown|not.*|non.?hormon.*|copper.*", re.IGNORECASE)


def claims(file: File) -> bool:
    lengths = ("actualPeriodLength", "actualCycleLength", "predictedPeriodLength")
    return any(is_json_with(file, "startDate", length) for length in lengths)


def read(file: File, context: Context) -> Iterator[Daily]:
    days = list(each(file.name, load_entries(file), _cycle, context.report))
    ever = any(day.values.get(CONTRACEPTION) for day in days)
    return (day for day in days if ever or CONTRACEPTION not in day.values)


def _cycle(entry: JsonObject) -> Iterator[Daily]:
    if entry.get("predictedCycle") or not (entry.get("actualPeriodLength") or entry.get("actualCycleLength")):
        return
    first = stamp(entry["startDate"], UTC).date()
    days = period_days(first, first + timedelta(int(entry.get("actualPeriodLength") or 1) - 1))
    hormonal = not _NO_HORMONES.fullmatch(str(entry.get("hormonalContraception") or ""))
    yield from days
    yield Daily(first, {CONTRACEPTION: float(hormonal)}, "contraception")
