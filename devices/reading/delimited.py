"""Rows out of CSV text, whatever its separator and line ends."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator

from devices.reading.report import Unreadable
from devices.reading.source import File

SEPARATORS = ",;\t|"
MAX_BYTES = 2**30
MAX_LINE = 2**23  # characters
CHUNK = 2**18
SAVE_AS_UTF8 = (
    "{} is not UTF-8 text. Open it in your spreadsheet program and save it as “CSV UTF-8” or as xlsx."
)

Row = tuple[str, ...]

csv.field_size_limit(2**20)  # some vendors put a day's samples, as JSON, in one cell


def read_lines(file: File) -> Iterator[str]:
    """Each line with a plain line end, which the last lacks if the file has none there."""
    if file.size > MAX_BYTES:
        raise Unreadable(f"{file.name} is over {MAX_BYTES >> 30} GB, the limit for a table. Split it up.")
    with io.TextIOWrapper(file.open(), "utf-8-sig", newline="") as text:
        try:
            while piece := text.read(CHUNK) + _rest_of_line(text, file.name):
                *ended, last = split_lines(piece.replace("\0", "\ufffd"))  # PostgreSQL stores no NUL
                yield from (line + "\n" for line in ended)
                if last:
                    yield last
        except UnicodeDecodeError:
            raise Unreadable(SAVE_AS_UTF8.format(file.name)) from None


def _rest_of_line(text: io.TextIOBase, name: str) -> str:
    rest = text.readline(MAX_LINE)
    if rest.endswith("\r"):  # perhaps the start of CR CR LF, which must stay in one piece
        rest += text.readline(MAX_LINE)
    if len(rest) >= MAX_LINE:
        raise Unreadable(f"{name} has a line of over {MAX_LINE:,} characters, the limit for a table.")
    return rest


def split_lines(text: str) -> list[str]:
    """The last line is empty if the text ends with a line end."""
    if "\r" not in text:
        return text.split("\n")
    return re.split(r"\r\r\n|\r\n|\r|\n", text)  # Sleep Cycle has ended its lines with CR CR LF


def splittings(line: str) -> list[tuple[str, Row]]:
    """Each separator that a line holds, with the cells that it gives. The one with the most comes first."""
    found = [(separator, _split(line, separator)) for separator in SEPARATORS if separator in line]
    return sorted(found, key=lambda pair: -len(pair[1]))


def _split(line: str, separator: str) -> Row:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        return tuple(map(str.strip, _unwrapped(cells, separator)))
    except csv.Error:
        return ()


def _unwrapped(cells: list[str], separator: str) -> list[str]:
    """A spreadsheet program that expected another separator saves the whole row as one quoted cell."""
    if len(cells) == 1 and separator in cells[0] and "\n" not in cells[0]:
        return next(csv.reader(cells, delimiter=separator, skipinitialspace=True))
    return cells


class Rows:
    """The rows in the lines below a header, each with the number of its first line.

    None marks an unclosed quote. Reading starts again on the line after such a quote, which would otherwise
    swallow the rows below it.
    """

    def __init__(self, lines: Iterator[str], first: int, separator: str) -> None:
        self._lines, self._number, self._separator = lines, first, separator
        self._taken: list[str] = []  # the lines of the row that is being read
        self._again: deque[str] = deque()
        self.unended = 0  # the number of a last line that has no line end, and so may have been cut off

    def __iter__(self) -> Iterator[tuple[int, Row | None]]:
        separator, taken = self._separator, self._taken
        while True:
            try:
                for cells in csv.reader(
                    self._feed(), delimiter=separator, skipinitialspace=True, strict=True
                ):
                    yield self._number, tuple(map(str.strip, _unwrapped(cells, separator)))
                    self._number += len(taken)
                    taken.clear()
                return
            except csv.Error:
                closed = taken[0].count('"') % 2 == 0
                yield self._number, (closed and _split(taken[0], separator)) or None
                self._number += 1
                self._again.extendleft(reversed(taken[1:]))
                taken.clear()

    def _feed(self) -> Iterator[str]:
        while line := self._again.popleft() if self._again else next(self._lines, ""):
            if line[-1] != "\n":
                self.unended = self._number + len(self._taken)
            self._taken.append(line)
            yield line
