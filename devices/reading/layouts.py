"""A source whose files are tables, each known by its header."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from devices.events import Event
from devices.reading.header import HeaderTest
from devices.reading.source import Context, File
from devices.reading.table import Mend, Table, has_table, read_tables


@dataclass(frozen=True)
class Layouts:
    """Gives a `Source` its `claims` and `read`, from a reader for each header."""

    readers: dict[HeaderTest, Callable[[Table, Context], Iterable[Event]]]
    mend: Mend | None = None
    in_parts: bool = False  # for long tables, whose readers need see no row but the one at hand

    def claims(self, file: File) -> bool:
        return any(has_table(file, header) for header in self.readers)

    def read(self, files: Sequence[File], context: Context) -> Iterator[Event]:
        for file in files:
            for header, read in self.readers.items():
                if has_table(file, header):
                    for table in read_tables(file, context, header, mend=self.mend, in_parts=self.in_parts):
                        yield from read(table, context)
