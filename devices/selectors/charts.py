"""Charts as plain JSON in a member's units. `charts.js` draws them."""

from collections.abc import Sequence
from datetime import date, timedelta
from math import isnan
from typing import Any

import numpy as np

from accounts.kinds import Kind
from accounts.models import Member
from devices.cycle import Phases
from devices.daytable import Floats, day_table
from devices.metrics import NIGHT_METRICS, Unit, metric
from devices.selectors import DayRow, Span, days_between, latest_with, units_of
from devices.selectors.cycle import phases_within
from devices.units import Units

Chart = dict[str, Any]


def axis(name: str, units: Units) -> dict[str, Any]:
    """How to write a metric's values on a chart."""
    unit = metric(name).unit
    kind = {Unit.CLOCK: "clock", Unit.MINUTES: "duration", Unit.YES_NO: "share"}.get(unit, "number")
    return {"kind": kind, "symbol": units.scale(name)[2], "twelveHour": units.twelve_hour}


def shown(name: str, values: Sequence[float] | Floats, units: Units) -> list[float | None]:
    factor, offset, _ = units.scale(name)
    return [None if isnan(value) else round(value * factor + offset, 2) for value in map(float, values)]


def nights_chart(rows: Sequence[DayRow], span: Span, units: Units) -> Chart | None:
    """A bar from bedtime to waking for each night or, with no clock times, its length."""
    dates, columns = _columns(rows, span, "bedtime", "wake_time", "sleep_minutes", "in_bed_minutes")
    if "bedtime" not in columns or "wake_time" not in columns:
        name = next((name for name in ("sleep_minutes", "in_bed_minutes") if name in columns), None)
        return trend_chart(name, rows, span, units) if name else None
    starts = columns["bedtime"]
    ends = starts + (columns["wake_time"] - starts) % 1440
    return {
        "type": "nights",
        "title": "Each night, from bedtime to waking",
        "axis": axis("bedtime", units),
        "dates": dates,
        "starts": shown("bedtime", starts, units),
        "ends": shown("wake_time", ends, units),
    }


def recent_nights(member: Member, kinds: Kind, days: int = 30) -> Chart | None:
    """The month that ends with the member's latest night."""
    if not (end := latest_with.first(member, tuple(sorted(NIGHT_METRICS)))):
        return None
    span = (end - timedelta(days - 1), end)
    nights = [row for row in days_between(member, *span, kinds) if row.values.keys() & NIGHT_METRICS]
    chart = nights_chart(nights, span, units_of(member))
    return shaded(chart, phases_within(member, kinds, span[0], days))


def shaded(chart: Chart | None, phases: Phases | None) -> Chart | None:
    """With the luteal days of the menstrual cycle marked. The chart and the phases end on the same date."""
    return chart and chart | luteal_days(phases, len(chart["dates"]))


def luteal_days(phases: Phases | None, days: int) -> Chart:
    likely = np.flatnonzero(phases.luteal[-days:] >= 0.5).tolist() if phases else []
    return {"luteal": likely} if likely else {}


def trend_chart(name: str, rows: Sequence[DayRow], span: Span, units: Units) -> Chart | None:
    dates, columns = _columns(rows, span, name)
    if name not in columns:
        return None
    return {
        "type": "trend",
        "title": units.label(name),
        "axis": axis(name, units),
        "dates": dates,
        "values": shown(name, columns[name], units),
    }


def _columns(rows: Sequence[DayRow], span: Span, *names: str) -> tuple[list[str], dict[str, Floats]]:
    values: dict[date, dict[str, float]] = {
        span[0] + timedelta(n): {} for n in range((span[1] - span[0]).days + 1)
    }
    for day, recorded, _ in rows:
        if day in values:
            values[day] = {name: recorded[name] for name in names if name in recorded}
    return [day.isoformat() for day in values], day_table(list(values), list(values.values())).columns
