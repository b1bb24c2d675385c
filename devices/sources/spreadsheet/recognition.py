"""Finding the table in a file whose columns may have any names."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import multimode

from devices.reading import dates
from devices.reading.cells import plain
from devices.reading.delimited import read_lines
from devices.reading.header import HeaderTest, column_key
from devices.reading.report import Unreadable
from devices.reading.source import Context, File
from devices.reading.table import Table, has_table, read_tables, top_rows
from devices.reading.workbook import is_workbook, read_sheets
from devices.sources.spreadsheet.names import DATE, METRIC_KEYS, ROLES, TIME

WHEN_KEYS = {key for key, role in ROLES.items() if role in (DATE, TIME)}


def claims(file: File) -> bool:
    """A spreadsheet that comes alone is always taken, so that `tables` can say what is wrong with it.

    One in a folder or zip must have Cairn's own column names: a vendor's export is full of other tables.
    """
    if "/" in file.name:
        return has_table(file, _has_own_names)
    return is_saved_as_one(file) or _header(file, {}) is not None


def is_saved_as_one(file: File) -> bool:
    return is_workbook(file) or file.name.lower().endswith((".csv", ".tsv"))


def _has_own_names(keys: Sequence[str]) -> bool:
    if DATE in keys or TIME in keys:
        return _has_a_metric(keys)
    others = [key for key in keys if key not in METRIC_KEYS]
    return len(keys) > 1 and [ROLES.get(key) for key in others] == [DATE]


def tables(file: File, context: Context) -> Iterator[Table]:
    header = _header(file, context.answers.columns)
    if header:
        return read_tables(file, context, header)
    if is_workbook(file):  # a broken file or another encoding is the likelier cause, and these say so
        list(read_sheets(file, max_rows=1))
    elif not sum(not line.isspace() for line in read_lines(file)):
        raise Unreadable(f"{file.name} is empty.")
    raise Unreadable(f"{file.name} is not an export that Cairn knows, and has no named column of dates.")


def _header(file: File, answers: dict[str, str]) -> HeaderTest | None:
    """The surest test that the file passes. A title or a line such as 'Date, 4 March' passes none."""
    when = WHEN_KEYS | {column_key(name) for name, role in answers.items() if role in (DATE, TIME)}

    @cache
    def dated_width() -> int:
        widths = (len(row) for row, _ in top_rows(file) if any(map(_is_date, row)))
        return max(multimode(widths), default=0)

    def dated_metrics(keys: Sequence[str]) -> bool:
        return not when.isdisjoint(keys) and _has_a_metric(keys)

    def dated_names(keys: Sequence[str]) -> bool:
        return not when.isdisjoint(keys) and _are_names(keys)

    def names_above_dates(keys: Sequence[str]) -> bool:
        return _are_names(keys) and sum(map(bool, keys)) > len(keys) / 2 and len(keys) == dated_width()

    return next(
        (test for test in (dated_metrics, dated_names, names_above_dates) if has_table(file, test)), None
    )


def _has_a_metric(keys: Sequence[str]) -> bool:
    return any(key in METRIC_KEYS or re.match("tag|own(?!er)", key) for key in keys)


def _are_names(keys: Sequence[str]) -> bool:
    return sum(key[:1].isalpha() for key in keys) >= 2 and not any(key.isdecimal() for key in keys)


def _is_date(cell: str) -> bool:
    return cell[-1:].isalnum() and not cell.isdecimal() and bool(dates.readings(plain(cell)))
