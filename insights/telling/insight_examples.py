"""Made-up days for each family, so that a lead can read what it would say."""

from datetime import date, timedelta
from typing import Any

import numpy as np

from devices.metrics import NIGHT_SHIFT, PERIOD, metric
from insights.catalogue.contexts import LUTEAL, Form, weekend
from insights.catalogue.families import Family
from insights.catalogue.measurements import MEASUREMENTS
from insights.facts import InsightFacts

_MONDAY, _DAYS = date(2025, 1, 6), 84
_USUAL = {
    "steps": 8200,
    "sleep_minutes": 440,
    "bedtime": 1380,
    "sleep_latency_minutes": 22,
    "resting_hr": 60,
    "caffeine_mg": 220,
    "stress": 2.8,
    "bedroom_temp_c": 19.5,
    "weight_kg": 76,
}


def made_up(family: Family) -> tuple[InsightFacts, dict[str, Any]]:
    """Facts and evidence for the family's first measurement, two tolerances apart."""
    entry = MEASUREMENTS[family.measurements[0]]
    tolerance = family.tolerances[entry.name]
    signs = family.signs(entry.name)
    difference = 2 * tolerance * (signs[0] if len(signs) == 1 else -entry.better or 1)
    usual = _USUAL.get(entry.name, 3 * tolerance) if family.kind != "benchmark" else entry.guideline or 0
    days = np.arange(_DAYS)
    name_a, name_b, marked_by, a = {
        Form.DAYS: ("monday", "other_days", "", days % 7 == 0),
        Form.WEEKEND: ("weekend", "weekdays", "", np.isin(days % 7, weekend(entry.night))),
        Form.PERIOD: ("last_4_weeks", "previous_8_weeks", "", days >= _DAYS - 28),
        Form.GUIDELINE: ("last_8_weeks", "guideline", "", days >= _DAYS - 56),
        Form.ROSTER: ("night_shift", "other_days", NIGHT_SHIFT, days % 12 < 3),
        Form.TAG: ("guests", "other_days", "tag:guests", days % 5 == 0),
        Form.POOR_NIGHT: ("after_short_night", "other_days", "sleep_minutes", days % 3 == 0),
        Form.STILL_DAY: ("still_all_day", "other_days", "steps", days % 5 == 0),
        Form.ACTIVE_DAY: ("active_morning", "other_days", "steps", days % 4 == 0),
        Form.LUTEAL: (LUTEAL, "other_days", PERIOD, days % 28 >= 15),
    }[family.forms[0]]
    b = ~a & (family.kind != "benchmark")
    noise = np.random.default_rng(0).normal(0, 0.6 * tolerance, _DAYS)
    values = usual + difference * a + noise - np.where(a, noise[a].mean(), noise[~a].mean())
    values = np.maximum(values, metric(entry.unit_of).low)
    facts: InsightFacts = {
        "family": family.key,
        "kind": family.kind,
        "measurement": entry.name,
        "context_a": name_a,
        "context_b": name_b,
        "difference": difference,
        "confidence": 0.7,
        "marked_by": marked_by,
        "jet_lag": difference,
    }
    evidence = {
        "start": str(_MONDAY),
        "end": str(_MONDAY + timedelta(_DAYS - 1)),
        "a": {"days": days[a].tolist(), "values": values[a].tolist()},
        "b": {"days": days[b].tolist(), "values": values[b].tolist()},
        "left_out": [],
        "tolerance": tolerance,
    }
    return facts, evidence
