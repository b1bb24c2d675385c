"""Progress as the share of an upload's bytes that its readers have taken."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import IO, cast

from devices.reading.source import File

STEP = 0.01


class Meter:
    def __init__(self, total: int, tell: Callable[[float], None]) -> None:
        self._total, self._tell = max(total, 1), tell
        self._done = 0
        self._told = 0.0

    def watching(self, file: File) -> File:
        return replace(file, open=lambda: cast(IO[bytes], _Metered(file.open(), self._add)))

    def _add(self, size: int) -> None:
        self._done += size
        share = min(self._done / self._total, 1 - STEP)  # a file may be read twice
        if share >= self._told + STEP:
            self._told = share
            self._tell(share)


class _Metered(io.BufferedIOBase):
    def __init__(self, stream: IO[bytes], add: Callable[[int], None]) -> None:
        self._stream, self._add = stream, add

    def read(self, size: int | None = -1) -> bytes:
        return self._counted(self._stream.read(-1 if size is None else size))

    def readline(self, size: int | None = -1) -> bytes:
        return self._counted(self._stream.readline(-1 if size is None else size))

    def read1(self, size: int = -1) -> bytes:
        return self.read(size)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def close(self) -> None:
        self._stream.close()
        super().close()

    def _counted(self, data: bytes) -> bytes:
        self._add(len(data))
        return data
