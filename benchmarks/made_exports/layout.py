"""A layout is what one day adds to each file of an export."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile


class FilePart(NamedTuple):
    """Texts may hold the marks of `_filled`. Days and parts whose file has the same name share that file."""

    name: str
    head: str
    day: str | Callable[[date], bytes]
    tail: str = ""
    between: str = ""


class MadeExport(NamedTuple):
    metric: str  # that each day of the export must get
    parts: list[FilePart]
    days: int = 365  # the usual size

    def write(self, folder: Path, days: int, ends_ago: int = 2) -> Path:
        """A lone file as it is, and any other export as a zip."""
        files: defaultdict[str, defaultdict[int, list[date]]] = defaultdict(lambda: defaultdict(list))
        for ago in reversed(range(ends_ago, ends_ago + days)):
            day = date.today() - timedelta(ago)
            for number, part in enumerate(self.parts):
                files[_filled(part.name, day)][number].append(day)
        folder.mkdir(parents=True)
        if len(files) == 1 and "/" not in min(files):
            ((name, dates),) = files.items()
            with (folder / name).open("wb") as single:
                single.writelines(self._content(dates))
            return folder / name
        with ZipFile(folder / "export.zip", "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, dates in files.items():
                with archive.open(name, "w") as file:
                    file.writelines(self._content(dates))
        return folder / "export.zip"

    def _content(self, dates: dict[int, list[date]]) -> Iterator[bytes]:
        for number, days in dates.items():
            _, head, each, tail, between = self.parts[number]
            yield head.encode()
            for day in days:
                yield b"" if day == days[0] else between.encode()
                yield each(day) if callable(each) else _filled(each, day).encode()
            yield tail.encode()


def table(name: str, *rows: Mapping[str, object], separator: str = ",") -> FilePart:
    lines = [separator.join(map(str, cells)) + "\n" for cells in (rows[0], *(row.values() for row in rows))]
    return FilePart(name, lines[0], "".join(lines[1:]))


def listed(name: str, entries: Iterable[object], head: str = "[", tail: str = "]") -> FilePart:
    """A list in JSON. A mark with a # before it gives a number, not a text."""
    text = json.dumps(list(entries))[1:-1].replace('"#@steps"', "@steps").replace('"#@ms"', "@ms")
    return FilePart(name, head, text, tail, ",")


def clocks(first_hour: int, last_hour: int, every_minutes: int) -> list[str]:
    return [f"{at // 60:02}:{at % 60:02}" for at in range(first_hour * 60, last_hour * 60, every_minutes)]


def _filled(text: str, day: date) -> str:
    number = day.toordinal()
    marks = {
        "@day": day,
        "@next": day + timedelta(1),
        "@month": f"{day:%Y-%m}",
        "@us": f"{day:%m/%d/%y}",
        "@words": f"{day:%b} {day.day}, {day.year}",
        "@ms": ((day - date(1970, 1, 1)).days * 24 + 16) * 3_600_000,  # 16:00 in UTC
        "@steps": 3000 + number * 7919 % 9000,
        "@n": 40 + number % 20,
    }
    at = ((day - date(1970, 1, 1)).days * 24 + 16) * 3600  # as @ms, but in seconds, and plus some minutes
    text = re.sub(r"@at\+(\d+)", lambda minutes: str(at + 60 * int(minutes[1])), text)
    for mark, value in marks.items():
        text = text.replace(mark, str(value))
    return text
