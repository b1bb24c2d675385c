"""JSON files that hold a list of entries. A bad entry is reported, and the others are kept."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import orjson

from devices.reading.archive import MB
from devices.reading.report import Report, Unreadable
from devices.reading.source import File

T = TypeVar("T")
JsonObject = dict[str, Any]
MAX_JSON_BYTES = 200 * MB
BOM = b"\xef\xbb\xbf"
# What reading an entry raises when it is not laid out as expected.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


class BadEntry(Exception):
    """The message is the reason, the same for each case of its kind."""


def is_json_with(file: File, *keys: str) -> bool:
    """Whether the file starts as JSON, with all of these keys near its top."""
    starts = file.head.removeprefix(BOM).lstrip().startswith((b"[", b"{"))
    return starts and all(f'"{key}"'.encode() in file.head for key in keys)


def load_entries(file: File) -> list[JsonObject]:
    if file.size > MAX_JSON_BYTES:
        raise Unreadable(f"{file.name} is over {MAX_JSON_BYTES // MB} MB, the limit for a JSON file.")
    with file.open() as stream:
        try:
            found = orjson.loads(stream.read().removeprefix(BOM))
        except orjson.JSONDecodeError:
            raise Unreadable("it is cut off, or is not valid JSON") from None
    return found if isinstance(found, list) else [found]


def each(
    name: str, entries: Iterable[Any], read: Callable[[JsonObject], Iterable[T]], report: Report
) -> list[T]:
    """A bad entry is reported, and the others are kept."""
    found: list[T] = []
    for number, entry in enumerate(entries, 1):
        try:
            found += list(read(entry))  # all of an entry, or nothing
        except BadEntry as fault:
            report.skip(str(fault), f"{name}, entry {number}")
        except KeyError as missing:
            report.skip(f"An entry lacks the field {missing}", f"{name}, entry {number}")
        except (*MISSHAPEN, OSError):
            report.skip("An entry has a time or a number that cannot be read", f"{name}, entry {number}")
    return found
