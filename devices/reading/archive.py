"""Finds the files of an upload in its folders, zips and gzips, within limits."""

import gzip
import io
import re
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, cast

from devices.reading.report import Unreadable
from devices.reading.scratch import scratch_folder
from devices.reading.source import File

MB, GB = 10**6, 10**9
# Ten years of Apple Health are about 4 GB in a zip of 200 MB. Garmin writes some ten files for each day.
MAX_UPLOAD_BYTES = 4 * GB
MAX_UNPACKED_BYTES = 40 * GB
MAX_RATIO = 200  # of unpacked to uploaded size; real exports reach about 40
ANY_RATIO_BYTES = 100 * MB  # what unpacks to less than this is harmless at any ratio
MAX_NESTING = 4
MAX_FILES = 200_000
MAX_LISTING_BYTES = 200 * MAX_FILES
FEW_FILES = 20

HEAD_BYTES = 64 * 1024
DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
Opener = Callable[[], IO[bytes]]


class PastLimit(Unreadable):
    """An upload past a limit. None of it is read."""


class Upload:
    """Its files can be opened until `stack` closes, which also deletes whatever was unpacked."""

    def __init__(self, stack: ExitStack, broken: Callable[[str, str], None]) -> None:
        self._stack = stack
        self._broken = broken  # told the name of a file that cannot be opened, and why
        self._uploaded = self._unpacked = self._count = 0
        self._scratch: Path | None = None

    def files(self, path: Path) -> Iterator[File]:
        if not path.exists():
            raise Unreadable(f"There is no file or folder called {path}.")
        for found in sorted(path.rglob("*")) if path.is_dir() else [path]:
            # A link inside a folder could lead out of it.
            if found.is_file() and (found == path or not found.is_symlink()):
                name, size = found.relative_to(path.parent).as_posix(), found.stat().st_size
                self._uploaded += size
                self._tally(name, files=1, size=size)
                yield from self._expand(name, size, _opener(found), depth=0)

    def _expand(self, name: str, size: int, opener: Opener, depth: int) -> Iterator[File]:
        if name.rpartition("/")[2].startswith("._"):  # macOS adds one beside each file that it zips
            return
        try:
            with opener() as stream:
                file = File(name, size, stream.read(HEAD_BYTES), opener)
            if file.head[257:262] == b"ustar":
                self._broken(name, "it is a tar archive; unpack it first, or ask for a zip")
            elif not file.head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b")):
                yield file
            elif depth == MAX_NESTING:
                raise PastLimit(f"{name} is an archive inside {MAX_NESTING} others, which is too deep.")
            elif file.head.startswith(b"PK"):
                yield from self._unzip(file, depth)
            else:
                yield from self._gunzip(file, depth)
        except DAMAGE:
            self._broken(name, "it is damaged or cut off; download it again")
        except PermissionError:
            self._broken(name, "Cairn is not allowed to open it")

    def _unzip(self, file: File, depth: int) -> Iterator[File]:
        if file.size > MAX_UPLOAD_BYTES:
            raise PastLimit(f"{file.name} is larger than {MAX_UPLOAD_BYTES // GB} GB.")
        # Reading a zip means seeking, which is slow inside another zip.
        copy = self._copy(file.name, file.open) if depth else None
        stream = self._stack.enter_context(copy.open("rb") if copy else file.open())
        if _listing_bytes(stream) > MAX_LISTING_BYTES:
            raise PastLimit(f"{file.name} lists more than {MAX_FILES:,} files.")
        archive = zipfile.ZipFile(stream)
        entries = sorted(
            (e for e in archive.infolist() if e.filename and not e.is_dir()), key=lambda e: e.filename
        )
        open_entry: Callable[[zipfile.ZipInfo], IO[bytes]] = archive.open
        if copy and len(entries) <= FEW_FILES:  # a zip for each workout would use up the file handles
            stream.close()
            open_entry = partial(_reopen, copy)
        if not all(0 <= entry.header_offset < file.size for entry in entries):
            raise zipfile.BadZipFile
        # zipfile never reads past an entry's stated size, so the statement can be trusted.
        self._tally(file.name, files=len(entries), size=sum(entry.file_size for entry in entries))
        for entry in entries:
            inner = PureWindowsPath(entry.filename)  # knows both kinds of slash, and drives
            if inner.anchor or ".." in inner.parts:
                raise PastLimit(f"{file.name} holds a path that leads out of it: {entry.filename[:200]}")
        if any(entry.filename == "[Content_Types].xml" for entry in entries):  # a workbook
            yield file
            return
        for entry in entries:
            name = f"{file.name}/{PureWindowsPath(entry.filename).as_posix()}"
            if entry.flag_bits & 1:
                self._broken(name, "it is locked with a password; unzip it first")
            elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile unpacks the other methods with no bound on memory.
                self._broken(name, "it is packed in an unusual way; unzip it first")
            else:
                yield from self._expand(name, entry.file_size, partial(open_entry, entry), depth + 1)

    def _gunzip(self, file: File, depth: int) -> Iterator[File]:
        with file.open() as packed:
            copy = self._copy(file.name, lambda: cast(IO[bytes], gzip.GzipFile(fileobj=packed)))
        name = file.name.removesuffix(".gz")
        yield from self._expand(name, copy.stat().st_size, _opener(copy), depth + 1)

    def _copy(self, name: str, opener: Opener) -> Path:
        self._scratch = self._scratch or self._stack.enter_context(scratch_folder())
        path = self._scratch / uuid.uuid4().hex
        with opener() as stream, path.open("wb") as copy:
            while chunk := stream.read(MB):
                self._tally(name, files=0, size=len(chunk))
                copy.write(chunk)
        return path

    def _tally(self, name: str, *, files: int, size: int) -> None:
        self._count += files
        self._unpacked += size
        if self._count > MAX_FILES:
            raise PastLimit(f"The upload holds more than {MAX_FILES:,} files.")
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise PastLimit(f"The upload unpacks to more than {MAX_UNPACKED_BYTES // GB} GB.")
        if self._unpacked > max(ANY_RATIO_BYTES, MAX_RATIO * self._uploaded):
            raise PastLimit(f"{name} unpacks to more than {MAX_RATIO} times its size, which no export does.")


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def _reopen(path: Path, entry: zipfile.ZipInfo) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        return archive.open(entry)  # which keeps the file open until it is closed itself


def _listing_bytes(stream: IO[bytes]) -> int:
    """The size of a zip's list of files, from its end record. zipfile loads the list unchecked."""
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - 2 * HEAD_BYTES))
    ends = re.findall(rb"PK\x05\x06.{8}(?!\xff{4})(.{4})|PK\x06\x06.{36}(.{8})", stream.read(), re.DOTALL)
    return max((int.from_bytes(short or long, "little") for short, long in ends), default=0)
