"""What a phone app that posts JSON declares. The same JSON can also be uploaded as a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

from devices.events import Event
from devices.reading.entries import load_entries
from devices.reading.json_stream import NotJson, parse
from devices.reading.report import Unreadable
from devices.reading.source import Context, File


@dataclass(frozen=True)
class PhoneApp:
    source: str
    phone: str
    read: Callable[[Mapping[str, Any], Context], Iterator[Event]]
    # Settings that the app names in a header and that Cairn would misread: (header, start of value) -> why.
    refused_headers: Mapping[tuple[str, str], str] = field(default_factory=dict)

    def read_files(self, files: Sequence[File], context: Context) -> Iterator[Event]:
        for file in files:
            for body in load_entries(file):
                yield from self.read(body, context)

    def read_push(self, stream: IO[bytes], context: Context) -> Iterator[Event]:
        try:
            body = parse(stream)
        except NotJson as error:
            raise Unreadable(
                f"The body is cut off or is not JSON (at character {error.at}). Set the app to send JSON."
            ) from None
        except Unreadable as error:
            raise Unreadable(f"The push cannot be read: {error}.") from None
        if not isinstance(body, Mapping):
            raise Unreadable("The body must be a JSON object.")
        return self.read(body, context)
