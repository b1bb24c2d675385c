"""Lists that wait on disk, so that ten years take no more memory than one."""

import io
import pickle
import weakref
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO, Generic, TypeVar

from devices.reading.scratch import unnamed_folder
from devices.records import Record

K = TypeVar("K")
T = TypeVar("T")
IN_MEMORY = 1000  # items; any more go to a file that has no name, so that nothing else can open it
MONTH = 32  # days: a handy number to keep under one key


class Spool(Generic[K, T]):
    """Items by key, in the order in which they were added. Each look-up fetches them anew."""

    def __init__(self, in_memory: int = 0) -> None:
        self._most, self._held = in_memory or IN_MEMORY, 0
        self._latest: defaultdict[K, list[T]] = defaultdict(list)
        self._places: dict[K, list[int]] = {}

    def add(self, key: K, item: T) -> None:
        self._latest[key].append(item)
        self._held += 1
        if self._held > self._most:
            self._write_out()

    def __getitem__(self, key: K) -> Iterator[T]:
        """Nothing, for a key that has nothing."""
        for place in self._places.get(key, ()):
            self._file.seek(place)
            yield from pickle.load(self._file)
        yield from self._latest.get(key, ())

    def __iter__(self) -> Iterator[K]:
        return iter(self._places | self._latest)

    def _write_out(self) -> None:
        self._file.seek(0, io.SEEK_END)
        for key, items in self._latest.items():
            self._places.setdefault(key, []).append(self._file.tell())
            pickle.dump(items, self._file)
        self._latest.clear()
        self._held = 0

    @cached_property
    def _file(self) -> IO[bytes]:
        file = TemporaryFile(dir=unnamed_folder())  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file


class ByDate:
    """One member's records, to be fetched a stretch at a time."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._months: Spool[int, Record] = Spool()
        first, last = date.max, date.min
        for record in records:
            self._months.add(record.date.toordinal() // MONTH, record)
            first, last = min(first, record.date), max(last, record.date)
        self.ends = [first, last] if first <= last else []

    def between(self, first: date, last: date) -> list[Record]:
        months = range(first.toordinal() // MONTH, last.toordinal() // MONTH + 1)
        return [record for month in months for record in self._months[month] if first <= record.date <= last]
