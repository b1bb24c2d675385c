"""JSON files that hold a list of entries. A bad entry is reported, and the others are kept."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import orjson

from devices.reading.archive import MB
from devices.reading.report import Report, Unreadable
from devices.reading.source import File

T = TypeVar("T")
Entry = dict[str, Any]
MAX_JSON_BYTES = 200 * MB
BOM = b"\xef\xbb\xbf"
# What reading an entry raises when it is not laid out as expected.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


def is_json_with(file: File, *keys: str) -> bool:
    """Whether the file starts as JSON, with all of these keys near its top."""
    starts = file.head.removeprefix(BOM).lstrip().startswith((b"[", b"{"))
    return starts and all(f'"{key}"'.encode() in file.head for key in keys)


def load_entries(file: File) -> list[Entry]:
    if file.size > MAX_JSON_BYTES:
        raise Unreadable(f"{file.name} is over {MAX_JSON_BYTES // MB} MB, the limit for a JSON file.")
    with file.open() as stream:
        try:
            found = orjson.loads(stream.read().removeprefix(BOM))
        except orjson.JSONDecodeError:
            raise Unreadable("it is cut off, or is not valid JSON") from None
    return found if isinstance(found, list) else [found]


def read_entries(
    file: File, entries: Iterable[Entry], read: Callable[[Entry], Iterable[T]], report: Report
) -> Iterator[T]:
    for number, entry in enumerate(entries, 1):
        try:
            yield from list(read(entry))
        except MISSHAPEN:
            report.skip(
                "An entry lacks a field, or has one that cannot be read", f"{file.name}, entry {number}"
            )
