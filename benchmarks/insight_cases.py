"""Members for the insights benchmark: made up, real, shuffled, halved, or with a pattern planted."""

import io
from datetime import date

import numpy as np
import pandas as pd

from benchmarks.figures import reference
from benchmarks.practice import Practice, empty_practice
from cairn.simulation.cohorts import World, simulate
from cairn.simulation.people import made_up_days
from devices.daytable import DayTable, Flags, Floats, day_table
from devices.metrics import Unit, metric
from devices.units import clock_text

Members = dict[str, DayTable]
DIP, STEPS_SD = 2500, 2000


def simulated(count: int, days: int, seed: int) -> Members:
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


def real_people() -> Members:
    """The latest year of everyone in the two cohorts and the exports, as `import_data` reads them."""
    with empty_practice() as practice:
        for cohort in ("pmdata", "lifesnaps"):
            practice.run("import_data", "--create", reference("cohorts", cohort, "days.csv"))
        for export in sorted(reference("exports").glob("*/*/")):
            practice.run("import_data", "--create", "--member", f"{export.parent.name}-{export.name}", export)
        days = pd.read_csv(io.StringIO(practice.run("export_data", "days")), dtype=str)
    return {str(member): _latest_year(rows) for member, rows in days.groupby("member")}


def mined(members: Members) -> pd.DataFrame:
    """What `export_data insights` prints once these members are imported and mined."""
    with empty_practice() as practice:
        _import(members, practice)
        practice.run("mine")
        return practice.export("insights")


def _import(members: Members, practice: Practice) -> None:
    frames = [
        pd.DataFrame({"member": member, "date": table.dates} | _as_written(table))
        for member, table in members.items()
    ]
    pd.concat(frames).to_csv(practice.folder / "days.csv", index=False)
    practice.run("import_data", "--create", practice.folder / "days.csv")


def _as_written(table: DayTable) -> dict[str, Floats | list[str]]:
    return {
        name: ["" if np.isnan(time) else clock_text(time) for time in column]
        if metric(name).unit is Unit.CLOCK
        else column
        for name, column in table.columns.items()
    }


def _latest_year(rows: pd.DataFrame) -> DayTable:
    dates = [date.fromisoformat(text) for text in rows["date"]]
    cells = rows.drop(columns=["member", "date", "bedtime_estimate"], errors="ignore").to_dict("records")
    days = {
        day: {str(name): _number(text) for name, text in row.items() if isinstance(text, str)}
        for day, row in zip(dates, cells, strict=True)
        if (dates[-1] - day).days < 365
    }
    return day_table(list(days), list(days.values()))


def _number(text: str) -> float:
    hours, colon, minutes = text.partition(":")
    return 60 * int(hours) + int(minutes) if colon else float(text)
