"""What a source declares, and what it is given to read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import IO
from zoneinfo import ZoneInfo

from accounts.kinds import Kind
from accounts.zones import FormerZones
from devices.events import Event
from devices.metrics import TAG_LENGTH, metric, tag_name
from devices.reading.report import Answers, Report


@dataclass(frozen=True)
class File:
    """One file of an upload, already out of any zip or gzip. An xlsx workbook stays whole."""

    name: str  # its path within the upload, with forward slashes
    size: int
    head: bytes  # its first 64 KiB
    open: Callable[[], IO[bytes]]


@dataclass
class CarriedChoices:
    """What a member had chosen in the Cairn that their download came from."""

    source_order: dict[Kind, list[str]] = field(default_factory=dict)
    excluded: list[date] = field(default_factory=list)
    zones: FormerZones = ()  # the last is where they were when they downloaded it


@dataclass(frozen=True)
class Context:
    timezone: ZoneInfo  # the member's
    report: Report = field(default_factory=Report)
    answers: Answers = field(default_factory=Answers)
    zones: dict[str, ZoneInfo] = field(default_factory=dict)  # by handle, for a file that names its members
    member: str = ""  # the handle of the one person whose import this is; others' rows are never read
    by_coach: bool = False  # the member did not send it
    may_ask: bool = False  # someone is at hand, so it is worth asking about what could also be left out
    choices: CarriedChoices = field(default_factory=CarriedChoices)  # filled in by reading, like the report
    owners: dict[str, set[str]] = field(default_factory=dict)  # likewise: the addresses given for each handle
    spellings: dict[str, str] = field(default_factory=dict)  # likewise: by tag, as it was first written

    def tag(self, words: str) -> str:
        """The tag's name. Where that loses capitals or punctuation, the spelling is noted."""
        name, written = tag_name(words), " ".join(words.split()).rstrip("?")
        if name not in self.spellings and "_" not in written and len(written) <= TAG_LENGTH:
            label = metric(name).label
            if written.isprintable() and written not in (label, label.lower()):
                self.spellings[name] = written
        return name


@dataclass(frozen=True, slots=True)
class OfMember:
    """In a file of many people: the events that follow are all of this member's."""

    handle: str


@dataclass(frozen=True, slots=True)
class OfSource:
    """In Cairn's own download: the events that follow came from this source, and keep its rank."""

    name: str


@dataclass(frozen=True)
class Source:
    """Each folder of `devices.sources` has one of these as `SOURCE`."""

    name: str  # the folder's name; stored with every event
    label: str
    how_to: str  # how to get the file, for the upload page
    rank: int  # lower wins where two sources record the same thing, unless the member reorders them
    metrics: frozenset[str]  # all that it can give, tags aside
    claims: Callable[[File], bool]  # by content, from `head`
    # Given every file that it claimed.
    read: Callable[[Sequence[File], Context], Iterator[Event | OfMember | OfSource]]
