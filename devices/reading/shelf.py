"""Where records wait until a whole upload has been read. A practice's history would not fit in memory."""

import io
import pickle
import weakref
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from tempfile import SpooledTemporaryFile

from devices.reading.scratch import unnamed_folder
from devices.records import Record

IN_MEMORY_BYTES = 2**20  # any more go to a file that has no name, so that nothing else can open it
RECORDS_AT_ONCE = 500


class Shelf(Mapping[str, list[Record]]):
    """Records by member handle. Each look-up fetches them anew."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(IN_MEMORY_BYTES, dir=unnamed_folder())  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places: dict[str, list[int]] = {}

    def put(self, handle: str, records: Iterable[Record]) -> None:
        rest = iter(records)
        while plain := [tuple(record) for record in islice(rest, RECORDS_AT_ONCE)]:
            self._places.setdefault(handle, []).append(self._file.seek(0, io.SEEK_END))
            pickle.dump(plain, self._file)

    def mark(self) -> int:
        return self._file.seek(0, io.SEEK_END)

    def take_back(self, mark: int) -> None:
        """Forget what was put since that mark."""
        kept = {handle: [at for at in places if at < mark] for handle, places in self._places.items()}
        self._places = {handle: places for handle, places in kept.items() if places}

    def each(self, handle: str) -> Iterator[Record]:
        """A few at a time, where a look-up fetches all."""
        for place in self._places[handle]:
            self._file.seek(place)
            yield from map(Record._make, pickle.load(self._file))

    def __getitem__(self, handle: str) -> list[Record]:
        return list(self.each(handle))

    def __contains__(self, handle: object) -> bool:
        return handle in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
