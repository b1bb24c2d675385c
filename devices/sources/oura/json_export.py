"""One JSON object of lists. Each list is read as the table that it would be in the account export."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from devices.events import Event
from devices.reading.cells import TableOrigin
from devices.reading.coded import coded
from devices.reading.entries import load_entries
from devices.reading.source import Context, File
from devices.reading.table import Table
from devices.reading.workbook import cell_text
from devices.sources.oura.tables import read_periods, read_sleeps, read_steps, read_workouts

READERS = {
    "sleep": read_sleeps,
    "activity": read_steps,
    "daily_activity": read_steps,
    "workout": read_workouts,
    "enhanced_tag": read_periods,
}


def claims(file: File) -> bool:
    opens_an_object = re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', file.head)
    keys = rb'"(bedtime_start|summary_date|class_5_?min|tag_type_code)"\s*:'
    return bool(opens_an_object and re.search(keys, file.head))


def read(file: File, context: Context) -> Iterator[Event]:
    (export,) = load_entries(file)
    for name, read_table in READERS.items():
        entries = [_cells(entry) for entry in export.get(name) or ()]
        yield from read_table(table_of(f"{file.name}, {name}", entries, context), context)


def _cells(entry: object) -> dict[str, object]:
    """Without the lists of samples, which are most of an export and are not read."""
    fields = entry.items() if isinstance(entry, Mapping) else ()
    return {key: value if isinstance(value, str | int | float | None) else [] for key, value in fields}


def table_of(name: str, entries: list[dict[str, object]], context: Context) -> Table:
    plain = (str, int, float)
    header = tuple(
        {key: None for entry in entries for key, value in entry.items() if isinstance(value, plain)}
    )
    columns = [coded(cell_text(entry.get(key, "")) for entry in entries) for key in header]
    return Table(header, TableOrigin(name, np.arange(len(entries)) + 1, columns, context))
