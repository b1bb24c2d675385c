"""What a vendor with an OAuth API declares, and the ways in which a call to it fails."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Protocol

from devices.events import Event
from devices.reading.entries import MISSHAPEN, JsonObject
from devices.reading.source import Context

MOST_PAGES = 200  # a fetch of the longest window needs about 10
VendorAddress = tuple[str, str]  # a name in the setting VENDOR_ADDRESSES, and a path


class VendorError(Exception):
    """The message is for the member, and follows the vendor's name. It never quotes a request or a reply."""


@contextmanager
def reading_reply(*faults: type[Exception]) -> Iterator[None]:
    """A reply that is not laid out as expected, or that raises one of `faults`, becomes a VendorError."""
    unreadable: tuple[type[Exception], ...] = faults + MISSHAPEN
    try:
        yield
    except unreadable:
        raise VendorError("sent a reply that was cut off, or that Cairn cannot read.") from None


class RateLimited(VendorError):
    def __init__(self, seconds: float = 60) -> None:
        super().__init__("asked Cairn to slow down.")
        self.seconds = seconds


class Unauthorised(VendorError):
    """The token that was sent is no good."""


class GrantLost(VendorError):
    """Only the member can mend this, by connecting again."""

    advice = "no longer lets Cairn read your data. Connect again to carry on."  # follows the vendor's name


class Withheld(VendorError):
    """This kind of data was refused, perhaps because the member unticked it. Others may still come."""


class Forbidden(Withheld):
    """It was refused to this member, rather than as a request."""


class VendorCall(Protocol):
    def __call__(self, method: str, address: VendorAddress, fields: Mapping[str, Any], /) -> JsonObject: ...


@dataclass(frozen=True)
class Grant:
    """What revoking may need."""

    client_id: str
    client_secret: str = field(repr=False)
    token: JsonObject = field(repr=False)


@dataclass(frozen=True)
class Stream:
    """One kind of data. `fetch` gives the events of at least these dates, both ends included."""

    name: str  # stored with its events
    fetch: Callable[[VendorCall, date, date, Context], Iterator[Event]]


@dataclass(frozen=True)
class Vendor:
    source: str
    label: str
    gives: str
    sign_in: VendorAddress
    token_addresses: tuple[VendorAddress, ...]  # tried in turn
    scope: str
    streams: tuple[Stream, ...]
    revoke: Callable[[VendorCall, Grant], object]
    all_forbidden: Callable[[], VendorError]  # what it means when every stream is Forbidden
    window_days: int  # fetched at a time
    calls_a_minute: int
    shared_limit: bool = False  # the limit is for the practice, not for each member
    # Words that give a 400, 401 or 403 another meaning than its usual one.
    refusals: Mapping[bytes, Callable[[], VendorError]] = field(default_factory=dict)
    sign_in_fields: Mapping[str, str] = field(default_factory=dict)
    token_fields: Mapping[str, Any] = field(default_factory=dict)
    unwrap: Callable[[JsonObject], JsonObject] = lambda reply: (
        reply
    )  # raises what a reply of HTTP 200 may stand for


def pages(fetch: Callable[[Any], JsonObject], following: Callable[[JsonObject], Any]) -> Iterator[JsonObject]:
    """Each page, until one names no following page. A short or empty page ends nothing."""
    cursor, seen = None, set()
    for _ in range(MOST_PAGES):
        yield (page := fetch(cursor))
        if not (cursor := following(page)):
            return
        if cursor in seen:
            break
        seen.add(cursor)
    raise VendorError("sent pages without end.")
