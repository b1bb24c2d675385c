"""Tables as people save them, in CSV or xlsx. Every table-shaped source reads through this.

HEADER = having("Date", ("Steps", "Step count"))
claims = partial(has_table, header=HEADER)
for table in read_tables(file, context, HEADER):
    dates = table.column("Date").dates()
    values = by_row(steps=table.column("Steps", "Step count").values("steps"))
"""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import islice, repeat
from zoneinfo import ZoneInfo

import numpy as np

from devices.reading import dates, delimited, workbook
from devices.reading.body import gather
from devices.reading.cells import Cells, TableOrigin, plain
from devices.reading.coded import Indices, coded
from devices.reading.date_order import Spellings
from devices.reading.delimited import Row
from devices.reading.header import HeaderTest, column_key
from devices.reading.ragged import misfits
from devices.reading.report import Unreadable
from devices.reading.source import Context, File

TOP_ROWS = 50  # how far down a header is looked for, when a file is being recognised
ROWS_IN_A_PART = 2000
SAMPLED_ROWS = 200

# Given the header and a row of a file that is not quite a table, gives a row that fits, or an empty one.
Mend = Callable[[Row, Row], Row]


@dataclass(frozen=True)
class Table:
    header: Row  # as written
    origin: TableOrigin

    def __len__(self) -> int:
        return len(self.origin.rows)

    @cached_property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.header]

    @cached_property
    def layout(self) -> str:
        """The same for tables with the same columns, so that one answer serves them all."""
        return f"{zlib.crc32(','.join(self.keys).encode()):x}"

    @property
    def zone(self) -> ZoneInfo:
        """The member's."""
        return self.origin.context.timezone

    def has(self, *names: str) -> bool:
        """Whether a column goes by one of these names."""
        return any(column_key(name) in self.keys for name in names)

    def at(self, index: int) -> Cells:
        return Cells(self.header[index], self.origin.columns[index], self.origin)

    def column(self, *names: str) -> Cells:
        """The first column with one of these names, best name first. With none, a column of empty cells."""
        for key in map(column_key, names):
            if key in self.keys:
                return self.at(self.keys.index(key))
        return Cells(names[0], coded(repeat("", len(self))), self.origin)

    def only(self, indices: Indices) -> "Table":
        """The table of just these rows."""
        columns = [column.only(indices) for column in self.origin.columns]
        return Table(self.header, replace(self.origin, rows=self.origin.rows[indices], columns=columns))

    def skip(self, index: int, reason: str, value: str = "") -> None:
        """Report the row at `index` as skipped, by its number in the file."""
        self.origin.skip(index, reason, value)


def by_row(**columns: Iterable[float | None]) -> Iterator[dict[str, float]]:
    """The known values of each row, from columns keyed by metric."""
    for row in zip(*columns.values(), strict=True):
        yield {name: value for name, value in zip(columns, row, strict=True) if value is not None}


def has_table(file: File, header: HeaderTest) -> bool:
    """Whether such a header is near the top of the file, or of one of its sheets."""
    return any(header(keys) for _, keys in top_rows(file))


@lru_cache(maxsize=1)  # each source asks about the same file in turn
def top_rows(file: File) -> list[tuple[Row, list[str]]]:
    """The first rows, split in each way that they can be, with the `column_key` of each cell."""
    if workbook.is_workbook(file):
        try:
            rows = [row for _, sheet in workbook.read_sheets(file, TOP_ROWS) for row in sheet]
        except Unreadable:
            return []  # the spreadsheet source takes any workbook, and says what is wrong with it
    else:
        text = file.head.decode("utf-8-sig", errors="replace")
        if "\0" in text[:64] or text.lstrip().startswith(("{", "[", "<?", "<!")):
            return []
        lines = delimited.split_lines(text)[:TOP_ROWS]
        rows = [row for line in lines for _, row in delimited.splittings(line)]
    return [(row, _keys(row)) for row in rows]


def read_tables(
    file: File,
    context: Context,
    header: HeaderTest,
    *,
    section: bool = False,
    only: Callable[[str], object] | None = None,
    mend: Mend | None = None,
    in_parts: bool = False,
) -> Iterator[Table]:
    """The table under the first such header: one from a CSV file, and one from each sheet that has it.

    A `section` is one of several tables in a file, and ends at the next title. In a wide table, `only` saves
    memory: it is given each `column_key`, and the columns that it turns down are left empty. A long CSV
    file can come `in_parts`.
    """
    tables = partial(_tables, context=context, section=section, only=only, mend=mend)
    if workbook.is_workbook(file):
        for sheet, rows in workbook.read_sheets(file):
            top = next((index for index, row in enumerate(rows) if header(_keys(row))), None)
            if top is not None:
                body = enumerate(rows[top + 1 :], top + 2)
                yield from tables(f"{file.name}, sheet {sheet}", rows[top], body)
        return
    lines = delimited.read_lines(file)
    for number, line in enumerate(lines, 1):
        for separator, names in delimited.splittings(line):
            if header(_keys(names)):
                sample = cache(partial(_sample, file, number, separator, names)) if in_parts else None
                yield from tables(file.name, names, delimited.Rows(lines, number + 1, separator), sample)
                return


def _sample(file: File, top: int, separator: str, header: Row, name: str) -> Spellings:
    """A column's dates from all over the file. A few days alone may not show whether the month is first."""
    index, step = header.index(name), 1
    texts: list[str] = []
    for count, (_, row) in enumerate(
        delimited.Rows(islice(delimited.read_lines(file), top, None), 0, separator)
    ):
        if count % step == 0 and row and len(row) > index:
            texts.append(row[index])
            if len(texts) > SAMPLED_ROWS:
                texts, step = texts[::2], 2 * step
    return {text: dates.readings(plain(text)) for text in texts}


def _keys(row: Row) -> list[str]:
    return [column_key(cell) for cell in row]


def _is_title(row: Row) -> bool:
    """Words, where a row of data has a date and at least one number."""
    return any(cell[:1].isalpha() for cell in row) and sum(any(map(str.isdigit, cell)) for cell in row) < 2


def _tables(
    name: str,
    header: Row,
    below: Iterable[tuple[int, Row | None]],
    sample: Callable[[str], Spellings] | None = None,
    *,
    context: Context,
    section: bool,
    only: Callable[[str], object] | None,
    mend: Mend | None,
) -> Iterator[Table]:
    report = context.report

    def rows() -> Iterator[tuple[int, Row]]:
        for number, row in below:
            if row is None:
                report.skip("The row has a quotation mark that is not closed", f"{name}, row {number}")
            elif any(row) and (not mend or (row := mend(header, row))) and row != header:
                if section and _is_title(row):
                    return
                yield number, row

    for part in _parts(rows()) if sample else [rows()]:
        body = gather(name, [not only or bool(only(key)) for key in _keys(header)], part)
        table = Table(header, TableOrigin(name, body.numbers, body.columns, context, sample))
        if not (len(table) or section):
            report.note(f"{name} has no rows under its header.")
        ends_mid_line = isinstance(below, delimited.Rows) and below.unended in body.numbers[-1:]
        faults = misfits(header, body, ends_mid_line)
        for index, reason in faults.items():
            table.skip(index, reason)
        yield table.only(np.delete(np.arange(len(table)), list(faults)))


def _parts(rows: Iterator[tuple[int, Row]]) -> Iterator[Iterator[tuple[int, Row]]]:
    """The last takes the remainder too: a few rows alone do not show what a whole row is like."""
    part = list(islice(rows, ROWS_IN_A_PART))
    while len(following := list(islice(rows, ROWS_IN_A_PART))) == ROWS_IN_A_PART:
        yield iter(part)
        part = following
    yield iter(part + following)
