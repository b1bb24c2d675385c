"""Write an insight down as plain JSON, with the days behind it."""

import numpy as np

from devices.daytable import DayTable, Flags
from devices.metrics import PERIOD, in_order
from insights.catalogue.measurements import MEASUREMENTS
from insights.catalogue.tags import is_roster
from insights.drafts import Draft
from insights.facts import InsightFacts
from insights.methods.psvi.insight import Insight
from insights.methods.psvi.series import column_of, days_left_out
from insights.methods.time_in_bed import WAKEFULNESS, lies_awake, often_on_shifts, room_to_sleep, works_shifts

LEAST_ROOM = 30  # minutes under 9 hours, for an earlier bedtime


def draft(insight: Insight, table: DayTable) -> Draft:
    entry, contrast = insight.measurement, insight.contrast
    known = insight.view.known[:, insight.column] > 0
    values = insight.view.values[:, insight.column]
    a, b = contrast.a & known, contrast.b & known
    left_out = days_left_out(table, entry)
    used = {entry.changes_in or entry.name, *left_out, *filter(None, [contrast.made_from])}
    if insight.view.by_phase[insight.column]:
        used.add(PERIOD)
    facts: InsightFacts = {
        "family": insight.family.key,
        "kind": insight.family.kind,
        "measurement": entry.name,
        "context_a": contrast.name_a,
        "context_b": contrast.name_b,
        "difference": round(insight.difference, 3),
        "confidence": round(insight.confidence, 4),
        "marked_by": contrast.made_from,
    }
    if insight.family.key == "few_steps" and _exercises(table, a):
        facts["exercises"] = True
        used.add("exercise_minutes")
    if entry.lengthens_night:
        facts["lies_awake"] = lies_awake(table, a, b)
        used |= table.columns.keys() & set(WAKEFULNESS)
        # A lasting move of bedtime scatters the whole table, and is no sign of shifts.
        days = a if facts["kind"] == "period" else np.full(len(table), True)
        if insight.family.has_step and (works_shifts(table, days) or often_on_shifts(table, a, b)):
            facts["works_shifts"] = True
            used.update(filter(is_roster, table.columns))
        later = a if insight.difference > 0 else b
        if entry.name == "bedtime" and room_to_sleep(table, later) < LEAST_ROOM:
            facts["sleeps_long"] = True
    if insight.family.key == "social_jet_lag" and (shift := _mid_sleep_shift(table, a, b)) is not None:
        facts["jet_lag"] = round(shift, 1)
        used |= {"bedtime", "wake_time"}
    evidence = {
        "start": str(table.dates[0]),
        "end": str(table.dates[-1]),
        "a": {"days": np.flatnonzero(a).tolist(), "values": values[a].round(3).tolist()},
        "b": {"days": np.flatnonzero(b).tolist(), "values": values[b].round(3).tolist()},
        "left_out": left_out,
        "tolerance": round(insight.tolerance, 3),
        "candidates": insight.candidates,
        "p": float(f"{insight.p:.2g}"),
        "chance": float(f"{insight.chance:.2g}"),
        "coverage": round(insight.coverage, 3),
        "size": round(insight.size, 3),
        "lasting": round(insight.lasting, 3),
    }
    priority = round(insight.confidence * insight.family.importance, 4)
    metrics = tuple(in_order(used))
    return Draft(
        insight.key, insight.family.key, entry.topic, metrics, facts["confidence"], priority, facts, evidence
    )


def _exercises(table: DayTable, days: Flags) -> bool:
    """A cyclist or a swimmer takes few steps. A day with no record counts as none."""
    minutes = table.columns.get("exercise_minutes", np.zeros(len(table)))[days]
    return bool(np.nan_to_num(minutes).mean() >= (MEASUREMENTS["exercise_minutes"].plenty or 0))


def _mid_sleep_shift(table: DayTable, a: Flags, b: Flags) -> float | None:
    """Social jet lag: how far the middle of the night moves between the two sides, in minutes."""
    if not {"bedtime", "wake_time"} <= table.columns.keys():
        return None
    bedtime, wake_time = (column_of(table, MEASUREMENTS[name]) for name in ("bedtime", "wake_time"))
    middle = bedtime + (wake_time - bedtime) % 1440 / 2
    a, b = a & np.isfinite(middle), b & np.isfinite(middle)
    return float(middle[a].mean() - middle[b].mean()) if a.any() and b.any() else None
