"""The menstrual cycle: are its swings kept out of rules and alerts, and told for what they are?"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from benchmarks.figures import Figure
from benchmarks.practice import empty_practice
from cairn.demo.simulation.cycles import Cycling, cycling
from devices.cycle import CycleRecord
from devices.daytable import DayTable
from insights.methods.normal_range import departures

SEED, MEMBERS, DAYS, FIRST = 21, 60, 182, date(2025, 1, 6)
DATES = [FIRST + timedelta(day) for day in range(DAYS)]


def run() -> Iterator[Figure]:
    random = np.random.default_rng(SEED)
    cases = {
        "a step": [cycling(random, DAYS) for _ in range(MEMBERS)],
        "a smooth wave": [cycling(random, DAYS, smooth=True) for _ in range(MEMBERS)],
        "twice the step, 15% not logged": [
            cycling(random, DAYS, swing=2, logged=0.85) for _ in range(MEMBERS)
        ],
    }
    for case, members in cases.items():
        rules, insights = _mined(members)
        rate, told = len(rules) / MEMBERS, _share_told(insights)
        yield Figure(f"false rules per member, {case}", f"{rate:.2f}", "at most 0.1", rate <= 0.1)
        yield Figure(f"told their own pattern, {case}", f"{told:.0%} of {MEMBERS}", "80%", told >= 0.8)
    rules, _ = _mined(cases["a step"], without="period")
    yield Figure("false rules per member, a step, periods left out", f"{len(rules) / MEMBERS:.2f}")
    _, insights = _mined([cycling(random, DAYS, swing=0) for _ in range(MEMBERS)])
    nights = insights.query("context_a == 'luteal' and measurement in ('resting_hr', 'hrv_ms')")
    yield Figure("told a pattern that they do not have", f"{nights['member'].nunique()} of {MEMBERS}")
    yield from _alerts([cycling(random, DAYS, swing=2.5) for _ in range(MEMBERS)])


def _mined(members: list[Cycling], without: str = "") -> tuple[pd.DataFrame, pd.DataFrame]:
    """Their rules and insights, by the commands that users run."""
    rows = pd.concat(
        pd.DataFrame({"member": f"m{number}", "date": DATES, **member.columns})
        for number, member in enumerate(members)
    )
    with empty_practice() as practice:
        rows.drop(columns=without or []).to_csv(path := practice.folder / "days.csv", index=False)
        practice.run("import_data", "--create", path)
        practice.run("mine")
        return practice.export("rules"), practice.export("insights")


def _share_told(insights: pd.DataFrame) -> float:
    true = "(measurement == 'resting_hr' and difference > 0) or (measurement == 'hrv_ms' and difference < 0)"
    return insights.query(f"context_a == 'luteal' and ({true})")["member"].nunique() / MEMBERS


def _alerts(members: list[Cycling]) -> Iterator[Figure]:
    """Each day of the last three months, knowing only the periods up to then."""
    counts = np.zeros(2)
    for member in members:
        for end in range(DAYS // 2, DAYS):
            columns = {name: member.columns[name][:end] for name in ("resting_hr", "hrv_ms")}
            table = DayTable(np.array(DATES[:end], "datetime64[D]"), columns)
            bled = [DATES[day] for day in np.flatnonzero(member.columns["period"][:end])]
            phased = replace(table, phases=CycleRecord(bled, {}, {}).phases(FIRST, end))
            counts += bool(departures(phased)), bool(departures(table))
    by_phase, plain = counts / (len(members) * (DAYS - DAYS // 2))
    yield Figure("days with an alert, swings of 2.5 times the mean", f"{by_phase:.2%}, against {plain:.2%}")
