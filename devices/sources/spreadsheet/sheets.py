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
from devices.sources.spreadsheet.names import DATE, EMAIL, MEMBER, TIME
from devices.sources.spreadsheet.nights import DatedRows, dates_by_metric
from devices.sources.spreadsheet.owners import note_owners
from devices.sources.spreadsheet.people import NAMELESS, handles_in
from devices.sources.spreadsheet.same_day import rule_for
from devices.sources.spreadsheet.timing import describes_a_night, full_times, row_times
from devices.sources.spreadsheet.values import ColumnValues, metric_columns, unit_of

ONLY_ENGLISH = (
    "Cairn knows such columns by their English names. If the file is in another language, say what each "
    "column holds, or set the app that made it to English and export it again."
)


@dataclass(frozen=True)
class Sheet:
    origin: TableOrigin
    rows_of: dict[str, Indices]  # by handle, which is empty where the table names nobody
    whens: Coded[date | datetime | None]
    values: dict[str, ColumnValues]  # by metric
    same_day: str  # what several rows for one date are: one of SAME_DAY


def sheets_of(table: Table, context: Context) -> list[Sheet]:
    """Two, where a row's night belongs to another date than the rest of it."""
    columns, naming = assign(table, context)
    roles = {role: columns.pop(role) for role in (DATE, TIME, MEMBER, EMAIL) if role in columns}
    if not roles.keys() & {DATE, TIME}:  # a night's own times may give its date
        clocks = (columns[name] for name in ("bedtime", "wake_time") if name in columns)
        if dated := [index for index in clocks if full_times(table.at(index))]:
            roles[DATE] = dated[-1]
    dates, times, named = (table.at(roles[role]) if role in roles else None for role in (DATE, TIME, MEMBER))
    if not (dates or times) or not columns:
        lacking = "a column that Cairn knows as a measurement" if dates or times else "a date or time column"
        context.report.note(f"{table.origin.name} lacks {lacking}. {ONLY_ENGLISH}")
        return []
    members = handles_in(named.texts) if named and not context.member else coded(repeat("", len(table)))
    whens = row_times(dates, times, members, has_nights=any(map(describes_a_night, columns)))
    kept = whens.where(bool)
    if any(members.distinct):
        nameless = np.isin(kept, members.where(lambda handle: not handle))
        for index in kept[nameless]:
            table.skip(index, NAMELESS)
        kept = kept[~nameless]
    units = {name: unit_of(name, table.at(column)) for name, column in columns.items()}  # a row may give them
    table, members = table.only(kept), members.only(kept)
    if EMAIL in roles:
        note_owners(members, table.at(roles[EMAIL]), context)
    cells = {name: table.at(column) for name, column in columns.items()}
    values = metric_columns(cells, units, context.report)
    dating = [table.at(roles[role]) for role in (DATE, TIME) if role in roles]
    stamps = next(filter(None, map(full_times, reversed(dating))), None)
    rows = DatedRows(table, whens.only(kept), cells, values, dating[0], stamps)
    sheets, rows_of = [], members.groups()
    for days, names in dates_by_metric(rows, naming):
        if part := {name: values[name] for name in names}:
            sheets.append(
                Sheet(table.origin, rows_of, days, part, rule_for(table, members, days, part, naming))
            )
    return sheets
