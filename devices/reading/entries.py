"""JSON files that hold a list of entries. A bad entry is reported, and the others are kept."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

from devices.reading.archive import MB
from devices.reading.json_stream import BOM, LongList, parse
from devices.reading.report import Report, Unreadable
from devices.reading.source import File

T = TypeVar("T")
JsonObject = dict[str, Any]
MAX_JSON_BYTES = 200 * MB
BATCH = 2000  # entries that are read together
BATCHES_IN_MEMORY = 50  # of what was read from them; the rest can wait in a Spool
# What reading an entry raises when it is not laid out as expected.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


class BadEntry(Exception):
    """The message is the reason, the same for each case of its kind."""


_FAULTS = (BadEntry, *MISSHAPEN, OSError)


def is_json_with(file: File, *keys: str) -> bool:
    """Whether the file starts as JSON, with all of these keys near its top."""
    starts = file.head.removeprefix(BOM).lstrip().startswith((b"[", b"{"))
    return starts and all(f'"{key}"'.encode() in file.head for key in keys)


def load_entries(file: File) -> Iterable[JsonObject]:
    if file.size > MAX_JSON_BYTES:
        raise Unreadable(f"{file.name} is over {MAX_JSON_BYTES // MB} MB, the limit for a JSON file.")
    with file.open() as stream:
        found = parse(stream)
    return found if isinstance(found, list | LongList) else [found]


def list_in(holder: Mapping[str, Any], name: str) -> Iterable[Any]:
    found = holder.get(name)
    if not isinstance(found, list | LongList | None):
        raise Unreadable(f'"{name}" must be a list.')
    return found or []


def each(
    name: str, entries: Iterable[Any], read: Callable[[JsonObject], Iterable[T]], report: Report
) -> Iterator[T]:
    """A bad entry is reported, and the others are kept."""
    for number, entry in enumerate(entries, 1):
        try:
            found = list(read(entry))  # all of an entry, or nothing
        except _FAULTS as fault:
            report.skip(_reason(fault), f"{name}, entry {number}")
        else:
            yield from found


def in_batches(
    name: str, entries: Iterable[Any], read: Callable[[list[JsonObject]], T], report: Report
) -> Iterator[T]:
    """As `each`, for lists of millions, which are quicker to read a field at a time."""

    def good(batch: list[JsonObject], first: int) -> list[T]:
        try:
            return [read(batch)]
        except _FAULTS as fault:
            if len(batch) == 1:
                report.skip(_reason(fault), f"{name}, entry {first}")
                return []
        half = len(batch) // 2
        return good(batch[:half], first) + good(batch[half:], first + half)

    rest, number = iter(entries), 1
    while batch := list(islice(rest, BATCH)):
        yield from good(batch, number)
        number += len(batch)


def _reason(fault: Exception) -> str:
    if isinstance(fault, KeyError):
        return f"An entry lacks the field {fault}"
    return (
        str(fault) if isinstance(fault, BadEntry) else "An entry has a time or a number that cannot be read"
    )
