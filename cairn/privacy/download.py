"""All of a member's data as a zip, made while it is sent."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import orjson
from django.template.loader import render_to_string
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member
from cairn import exports
from cairn.privacy.contents import TABLES, DownloadTable
from cairn.privacy.events import event_lines
from devices.reading.json_stream import BOM
from devices.sources.cairn_download.lines import READABLE


class _Pipe:
    """Holds what the zip has written until it is sent."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: bytes, /) -> int:
        self.held += data
        return len(data)

    def flush(self) -> None: ...

    def close(self) -> None: ...

    def take(self) -> bytes:
        data, self.held = bytes(self.held), bytearray()
        return data


def zipped(member: Member, also: Iterable[tuple[str, Iterable[bytes]]] = ()) -> Iterator[bytes]:
    pipe, now = _Pipe(), timezone.localtime(timezone=member.zone)
    with ZipFile(pipe, "w") as archive:
        for name, pieces in chain(_files(member), also):
            entry = ZipInfo(name, now.timetuple()[:6])
            entry.compress_type = ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                for piece in pieces:
                    file.write(piece)
                    if pipe.held:
                        yield pipe.take()
    yield pipe.take()


def _files(member: Member) -> Iterator[tuple[str, Iterable[bytes]]]:
    yield "events.jsonl", (orjson.dumps(line) + b"\n" for line in event_lines(member))
    yield f"{READABLE}README.txt", [render_to_string("cairn/download.txt").encode()]
    yield f"{READABLE}days.csv", _csv(exports.days(Member.objects.filter(pk=member.pk)))
    for table in TABLES:
        if table.of(member).exists():
            yield f"{READABLE}{table.name}.csv", table_file(table, member)


def table_file(table: DownloadTable, member: Member) -> Iterator[bytes]:
    return _csv(_rows(table, member))


def _rows(table: DownloadTable, member: Member) -> exports.ExportRows:
    columns = table.columns.split()
    yield [name.replace("__", "_") for name in columns]
    for row in table.of(member).order_by(columns[0], "pk").values(*columns):
        yield [exports.cell(_plain(name, value, member)) for name, value in row.items()]


def _plain(column: str, value: Any, member: Member) -> Any:
    match value:
        case bool():
            return "yes" if value else "no"
        case int() if column == "kinds":
            return " ".join(str(kind.name).lower() for kind in Kind(value))
        case datetime():
            return value.astimezone(member.zone).isoformat(timespec="seconds")
        case dict() | list():
            return orjson.dumps(value).decode()
    return value


def _csv(rows: exports.ExportRows) -> Iterator[bytes]:
    """Without the mark at its start, Excel would not read it as UTF-8."""
    return chain([BOM], map(_csv_line, rows))


def _csv_line(row: list[Any]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(row)
    return text.getvalue().encode()
