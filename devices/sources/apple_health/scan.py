"""Finds the wanted elements of an export by searching its bytes.

An XML parser will not do. Real exports have broken DTDs and control characters, and nine records in ten are
of types that Cairn skips. The search is safe because "<" cannot occur inside an attribute's value.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from devices.reading.archive import MB, PastLimit
from devices.reading.report import Report, Unreadable
from devices.reading.source import File

WORKOUT = "Workout"
CHUNK_BYTES = 256 * 1024
MAX_ELEMENT_BYTES = 32 * MB  # old exports hold a workout's whole route inside it

_ATTRIBUTE = re.compile(r"""\s(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_ENTRY = re.compile(r"<MetadataEntry\s[^<]*")
_STATISTICS = re.compile(r"<WorkoutStatistics\s[^<]*")
_BOUNDARY = {name: re.compile(rb"</?%s[\s>]" % name) for name in (b"Record", b"Workout")}
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)


class Element(NamedTuple):
    type: str  # a record's type without its prefix, or WORKOUT
    attributes: dict[str, str]
    metadata: dict[str, str]
    statistics: Sequence[dict[str, str]] = ()  # of a workout, since iOS 16


def elements(file: File, types: Collection[str], report: Report) -> Iterator[Element]:
    names = "|".join(types)
    pattern = rf"""HK(?:(?:Quantity|Category)TypeIdentifier({names})["']|WorkoutActivityType)"""
    wanted = re.compile(pattern.encode())
    for text in _pieces(file, report):
        end = 0
        while match := wanted.search(text, end):  # from the end of a tag, so that each is looked at once
            start, end = text.rfind(b"<", 0, match.start()), _find(text, b"<", match.end())
            name = b"Record" if match[1] else b"Workout"
            after = start + len(name) + 1
            if text[start + 1 : after] != name or not text[after : after + 1].isspace():
                continue  # a workout's statistics name types too
            tag = text[start:end].decode(errors="replace")
            children = ""
            if not tag.rstrip().endswith("/>"):
                # Up to its closing tag or, if that is missing, the next of its kind.
                last = _BOUNDARY[name].search(text, end)
                children = text[end : last.start() if last else None].decode(errors="replace")
            if match[1]:
                yield Element(match[1].decode(), _attributes(tag), _metadata(children) if children else {})
            else:
                yield Element(WORKOUT, _attributes(tag), _metadata(children), _statistics(children))


def _find(text: bytes, wanted: bytes, start: int) -> int:
    found = text.find(wanted, start)
    return len(text) if found < 0 else found


def _pieces(file: File, report: Report) -> Iterator[bytes]:
    """The file in pieces that end between elements."""
    rest = b""
    with file.open() as stream:
        while chunk := stream.read(CHUNK_BYTES):
            text = rest + chunk
            limit = len(text)
            if b"!" in text:  # rare, and far quicker to look for than a comment
                text = _COMMENT.sub(lambda comment: b"" if comment[0].endswith(b"-->") else comment[0], text)
                if b"<!ENTITY" in text:
                    raise PastLimit(f"{file.name} defines XML entities, which no export from Apple does.")
                limit = _find(text, b"<!--", 0)
            cut = max(text.rfind(b"<Record", 0, limit), 0)
            cut = max(text.rfind(b"<Workout ", cut, limit), cut)
            yield text[:cut]
            rest = text[cut:]
            if len(rest) > MAX_ELEMENT_BYTES:
                raise Unreadable(f"{file.name} holds an element of more than {MAX_ELEMENT_BYTES // MB} MB.")
    if b"</HealthData>" not in rest:
        report.skip("The file is cut off, so some of its data is missing; export it again", file.name)
    yield rest


def _attributes(tag: str) -> dict[str, str]:
    return {name: double or single for name, double, single in _ATTRIBUTE.findall(tag)}


def _statistics(children: str) -> list[dict[str, str]]:
    """Those of the whole workout, which follow those of its parts."""
    return list(map(_attributes, _STATISTICS.findall(children.rpartition("</WorkoutActivity>")[2])))


def _metadata(children: str) -> dict[str, str]:
    entries = map(_attributes, _ENTRY.findall(children))
    return {entry.get("key", ""): entry.get("value", "") for entry in entries}
