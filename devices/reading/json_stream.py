"""JSON of any size in little memory, whatever its shape or the order of its keys.

A long text waits on disk, cut between the members of its lists and objects into runs that orjson parses one
at a time. All of it is checked before any is used. ijson would need a slower pass for each list that is read.
"""

import re
import shutil
import weakref
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np
import orjson

from devices.reading.archive import MB
from devices.reading.report import Unreadable
from devices.reading.scratch import unnamed_folder

BOM = b"\xef\xbb\xbf"
RUN_BYTES = 256 * 1024
LONGEST_TEXT_BYTES = 32 * MB
MAX_NESTING = 32  # of lists and objects that are each longer than a run; within one, orjson allows 1,024

_CLOSERS = {b"[": b"]", b"{": b"}"}
_IS_MARK = bytes(byte in b'"[]{},' for byte in range(256))
_DEPTH_CHANGE = np.array([(byte in b"[{") - (byte in b"]}") for byte in range(256)], np.int8)
_TEXT = rb'"(?:[^"\\]++|\\.)*+"'
# A key, if there is one, and then the start of a list or an object, or the whole of any other value.
_MEMBER = re.compile(
    rb'\s*+(?:%b\s*+:\s*+)?+(?:(?P<opens>[\[{])|(?:%b|[^"\[\]{},]*+)\s*+(?=[\]},]))' % (_TEXT, _TEXT)
)

SomeMembers = Callable[[], Any]  # gives some of the members, as a list or a dict


class NotJson(Unreadable):
    def __init__(self, at: int) -> None:
        super().__init__("it is cut off, or is not valid JSON")
        self.at = at


class LongList:
    """Each pass over it reads it again."""

    def __init__(self, parts: list[SomeMembers]) -> None:
        self._parts = parts

    def __iter__(self) -> Iterator[Any]:
        for part in self._parts:
            yield from part()


class LongObject(Mapping[str, Any]):
    def __init__(self, parts: list[SomeMembers]) -> None:
        self._parts = parts

    def __getitem__(self, key: str) -> Any:
        for part in reversed(self._parts):  # of two keys that are the same, the last counts
            if key in (members := part()):
                return members[key]
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        for part in self._parts:
            yield from part()

    def __len__(self) -> int:
        return sum(1 for _ in self)


def parse(stream: IO[bytes]) -> Any:
    """As `orjson.loads`, but what is long comes as a LongList or a LongObject."""
    return _Document(stream).value()


class _Document:
    def __init__(self, stream: IO[bytes]) -> None:
        file = SpooledTemporaryFile(RUN_BYTES, dir=unnamed_folder())  # noqa: SIM115
        weakref.finalize(self, file.close)
        shutil.copyfileobj(stream, file, RUN_BYTES)
        self._size, self._read = file.tell(), partial(_read, file)
        # An object's keys are asked for one after another.
        self._latest = lru_cache(maxsize=4)(partial(_members, file))

    def value(self) -> Any:
        start = len(BOM) if self._read(0, len(BOM)) == BOM else 0
        if self._size <= RUN_BYTES:
            return _loads(self._read(start, self._size), start)
        value, end = self._long(self._after_spaces(start), depth=1)
        if end < self._size:
            raise NotJson(end)
        return value

    def _long(self, at: int, depth: int) -> tuple[LongList | LongObject, int]:
        """The list or object that opens here, and where the next thing starts."""
        if (opener := self._read(at, 1)) not in _CLOSERS:
            raise NotJson(at)
        if depth > MAX_NESTING:
            raise Unreadable(f"its JSON is nested more than {MAX_NESTING} deep")
        parts: list[SomeMembers] = []
        while not parts or self._read(at, 1) == b",":
            part, at = self._part(opener, at + 1, depth)
            if not part() and (parts or self._read(at, 1) == b","):  # a comma with nothing beside it
                raise NotJson(at)
            parts.append(part)
        if self._read(at, 1) != _CLOSERS[opener]:
            raise NotJson(at)
        return (LongList if opener == b"[" else LongObject)(parts), self._after_spaces(at + 1)

    def _part(self, opener: bytes, at: int, depth: int) -> tuple[SomeMembers, int]:
        """As many whole members as fit in a run, or else one long one, and where they end."""
        if (length := _length_of_whole_members(self._read(at, RUN_BYTES))) is None:
            member = self._long_member(at)
            if member["opens"]:
                around = _loads(opener + member[0][:-1] + b"0" + _CLOSERS[opener], at - 1)
                value, end = self._long(at + member.start("opens"), depth + 1)
                return (lambda: [value] if opener == b"[" else dict.fromkeys(around, value)), end
            length = member.end()
        return partial(self._run, opener, at, length), at + length

    def _run(self, opener: bytes, at: int, length: int) -> Any:
        """Being a method, it keeps the document and so its file. A long text is not worth keeping."""
        return (self._latest if length <= RUN_BYTES else self._latest.__wrapped__)(opener, at, length)

    def _long_member(self, at: int) -> re.Match[bytes]:
        for size in (RUN_BYTES, 8 * RUN_BYTES, LONGEST_TEXT_BYTES):
            if member := _MEMBER.match(self._read(at, size)):
                return member
            if at + size >= self._size:
                raise NotJson(self._size)
        raise Unreadable(f"its JSON is damaged, or holds a text of over {LONGEST_TEXT_BYTES // MB} MB")

    def _after_spaces(self, at: int) -> int:
        while (text := self._read(at, 1024)) and (spaces := len(text) - len(text.lstrip(b" \t\r\n"))):
            at += spaces
        return at


def _length_of_whole_members(text: bytes) -> int | None:
    """Up to the bracket that closes them, or else the last comma between two. `text` starts at a member."""
    if b"\\" in text:
        text = text.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    places = np.flatnonzero(np.frombuffer(text.translate(_IS_MARK), bool))
    marks = np.frombuffer(text, np.uint8).take(places)
    unquoted = ~np.logical_xor.accumulate(marks == ord('"'))
    depths = np.cumsum(_DEPTH_CHANGE.take(marks) * unquoted, dtype=np.int32)
    if (closed := depths < 0).any():
        return int(places[closed.argmax()])
    commas = np.flatnonzero((marks == ord(",")) & unquoted & (depths == 0))
    return int(places[commas[-1]]) if len(commas) else None


def _read(file: IO[bytes], at: int, size: int) -> bytes:
    file.seek(at)
    return file.read(size)


def _members(file: IO[bytes], opener: bytes, at: int, length: int) -> Any:
    return _loads(b"".join((opener, _read(file, at, length), _CLOSERS[opener])), at - 1)


def _loads(text: bytes, at: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if "memory" in error.msg:  # orjson raises the same error for this
            raise MemoryError from None
        raise NotJson(at + error.pos) from None
