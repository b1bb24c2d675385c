"""Members for the insights benchmark: made up, real, shuffled, halved, or with a pattern planted."""

from datetime import date

import numpy as np
import pandas as pd

from benchmarks.figures import reference
from benchmarks.practice import empty_practice
from benchmarks.tables import Tables, as_tables
from cairn.demo.simulation import World, made_up_days, simulate
from devices.daytable import DayTable, Flags, day_table

DIP, STEPS_SD = 2500, 2000


def simulated(count: int, days: int, seed: int) -> Tables:
    """Half have every metric. Half have drift, heavy tails and gaps. All have weekends of their own."""
    tables = list(simulate(World(members=count // 2, days=days, tail_freedom=4), seed).tables.values())
    tables += with_every_metric(count - len(tables), days, seed)
    return {f"s{number}": table for number, table in enumerate(tables)}


def with_every_metric(count: int, days: int, seed: int) -> list[DayTable]:
    people = made_up_days(2 * count, days, date(2026, 3, 4), seed)
    tables = [day_table(list(person), list(person.values())) for person in people if len(person) == days]
    return [table for table in tables if "hrv_ms" in table.columns][:count]


def with_steps(table: DayTable, lower: Flags, random: np.random.Generator) -> DayTable:
    """New steps, which are lower on the given days. The member's level and weekend are drawn at random."""
    usual = random.uniform(7000, 11_000) + random.normal(0, 800) * (table.weekdays >= 5)
    steps = np.maximum(random.normal(usual - DIP * lower, STEPS_SD), 0).round()
    others = {name: column for name, column in table.columns.items() if not name.startswith("steps")}
    return DayTable(table.dates, {"steps": steps} | others)


def shuffled(table: DayTable, random: np.random.Generator) -> DayTable:
    order = random.permutation(len(table))
    return DayTable(table.dates, {name: column[order] for name, column in table.columns.items()})


def in_odd_weeks(table: DayTable) -> Flags:
    odd: Flags = (np.arange(len(table)) + table.weekdays[0]) // 7 % 2 == 0
    return odd


def only(table: DayTable, days: Flags) -> DayTable:
    return DayTable(table.dates, {name: np.where(days, col, np.nan) for name, col in table.columns.items()})


def days_with_data(table: DayTable) -> int:
    return int(np.isfinite(list(table.columns.values())).any(0).sum())


def real_people() -> Tables:
    """The latest year of everyone in the two cohorts and the exports, as `import_data` reads them."""
    with empty_practice() as practice:
        for cohort in ("pmdata", "lifesnaps"):
            practice.run("import_data", "--create", reference("cohorts", cohort, "days.csv"))
        for export in sorted(reference("exports").glob("*/*/")):
            practice.run("import_data", "--create", "--member", f"{export.parent.name}-{export.name}", export)
        days = practice.export("days").drop(columns="bedtime_estimate", errors="ignore")
    dates = pd.to_datetime(days["date"])
    return as_tables(days[(dates.groupby(days["member"]).transform("max") - dates).dt.days < 365])
