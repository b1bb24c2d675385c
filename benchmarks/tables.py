"""Members' days as tables, to and from the daily spreadsheet that Cairn imports and exports."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.practice import empty_practice
from devices.daytable import DayTable, Floats, day_table
from devices.metrics import Unit, metric
from devices.units import clock_text

Tables = Mapping[str, DayTable]


def first_days(table: DayTable, days: int) -> DayTable:
    return DayTable(table.dates[:days], {name: column[:days] for name, column in table.columns.items()})


def as_frame(tables: Tables) -> pd.DataFrame:
    frames = [
        pd.DataFrame(
            {"member": member, "date": pd.to_datetime(table.dates)}
            | {name: _as_written(name, column) for name, column in table.columns.items()}
        )
        for member, table in tables.items()
    ]
    return pd.concat(frames, ignore_index=True)


def as_tables(frame: pd.DataFrame) -> Tables:
    """From a daily spreadsheet with a `member` column."""
    frame = frame.reset_index(drop=True)
    values = frame.drop(columns=["member", "date"])
    for name in values.columns:
        if metric(name).unit is Unit.CLOCK:
            values[name] = pd.to_timedelta(values[name] + ":00").dt.total_seconds() / 60
    return {
        str(member): day_table(
            list(pd.to_datetime(rows["date"]).dt.date),
            [
                {str(k): v for k, v in day.items() if pd.notna(v)}
                for day in values.loc[rows.index].to_dict("records")
            ],
        )
        for member, rows in frame.groupby("member")
    }


def exported(what: str, tables: Tables) -> pd.DataFrame:
    """What `export_data` prints once these members are imported and mined."""
    with empty_practice() as practice:
        as_frame(tables).to_csv(practice.folder / "days.csv", index=False)
        practice.run("import_data", "--create", practice.folder / "days.csv")
        practice.run("mine")
        return practice.export(what)


def _as_written(name: str, column: Floats) -> Any:
    if metric(name).unit is not Unit.CLOCK:
        return column
    return ["" if np.isnan(time) else clock_text(time) for time in column]
