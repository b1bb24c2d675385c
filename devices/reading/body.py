"""The rows under a header, gathered into columns within limits."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from devices.reading.coded import Coded, Coder, Indices
from devices.reading.delimited import Row
from devices.reading.report import Unreadable

# A year of 10,000 members and 20 metrics has 80 million cells, of which some 50,000 differ.
MAX_CELLS = 250_000_000
MAX_COLUMNS = 20_000  # more than a spreadsheet program allows
MAX_DIFFERENT = 6_000_000  # each takes a few hundred bytes while its column is read
CELLS_AT_ONCE = 20_000
FEWEST_ROWS_AT_ONCE = 40  # each batch has a cost for each column, which would grow with the width squared


@dataclass(frozen=True)
class Body:
    numbers: Indices  # of each row in the file
    lengths: Indices  # of each row as written; in `columns` it is padded or cut to the header's
    overflowing: list[int]  # the rows that had a value beyond the header's last column
    columns: list[Coded[str]]


def gather(name: str, kept: Sequence[bool], rows: Iterator[tuple[int, Row]]) -> Body:
    """A column that is not `kept` comes out empty."""
    width = len(kept)
    if width > MAX_COLUMNS:
        raise Unreadable(f"{name} has over {MAX_COLUMNS:,} columns, the limit for a table.")
    numbers, lengths, overflowing = array("I"), array("I"), []
    coders: list[Coder[str]] = [Coder() for _ in range(width)]
    while some := list(islice(rows, max(CELLS_AT_ONCE // width, FEWEST_ROWS_AT_ONCE))):
        fitted = []
        for number, row in some:
            numbers.append(number)
            lengths.append(len(row))
            if len(row) != width:
                if any(row[width:]):
                    overflowing.append(len(numbers) - 1)
                row = row[:width] + ("",) * (width - len(row))
            fitted.append(row)
        for coder, keep, cells in zip(coders, kept, zip(*fitted, strict=True), strict=True):
            coder.add(cells if keep else [""] * len(cells))
        if len(numbers) * width > MAX_CELLS:
            raise Unreadable(f"{name} has over {MAX_CELLS:,} cells, the limit for a table. Split it up.")
        if sum(len(coder.known) for coder in coders) > MAX_DIFFERENT:
            raise Unreadable(
                f"{name} has over {MAX_DIFFERENT:,} different values, the limit for a table. "
                "Round its numbers, or split it up."
            )
    return Body(np.asarray(numbers), np.asarray(lengths), overflowing, [coder.column() for coder in coders])
