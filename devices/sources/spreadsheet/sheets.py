"""A table with its columns read: whose each row is, when it happened, and its values."""

from dataclasses import dataclass
from datetime import date, datetime
from itertools import repeat

import numpy as np

from devices.reading.cells import TableOrigin
from devices.reading.coded import Coded, Indices, coded
from devices.reading.source import Context
from devices.reading.table import Table
from devices.sources.spreadsheet.columns import assign
from devices.sources.spreadsheet.names import DATE, MEMBER, TIME
from devices.sources.spreadsheet.people import NAMELESS
from devices.sources.spreadsheet.timing import describes_a_night, row_times
from devices.sources.spreadsheet.values import ColumnValues, metric_columns, unit_of


@dataclass(frozen=True)
class Sheet:
    origin: TableOrigin
    rows_of: dict[str, Indices]  # by handle, which is empty where the table names nobody
    whens: Coded[date | datetime | None]
    values: dict[str, ColumnValues]  # by metric


def sheet_of(table: Table, context: Context) -> Sheet | None:
    columns = assign(table, context)
    dates, times, named = (
        table.at(columns.pop(role)) if role in columns else None for role in (DATE, TIME, MEMBER)
    )
    if not (dates or times) or not columns:
        lacking = "a column that Cairn knows as a measurement" if dates or times else "a date or time column"
        context.report.note(f"{table.origin.name} lacks {lacking}.")
        return None
    members = named.texts if named and not context.member else coded(repeat("", len(table)))
    whens = row_times(dates, times, members, has_nights=any(map(describes_a_night, columns)))
    kept = whens.where(bool)
    if any(members.distinct):
        nameless = np.isin(kept, members.where(lambda handle: not handle))
        for index in kept[nameless]:
            table.skip(index, NAMELESS)
        kept = kept[~nameless]
    units = {name: unit_of(name, table.at(column)) for name, column in columns.items()}  # a row may give them
    table = table.only(kept)
    values = metric_columns(
        {name: table.at(column) for name, column in columns.items()}, units, context.report
    )
    return Sheet(table.origin, members.only(kept).groups(), whens.only(kept), values)
