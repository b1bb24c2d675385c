"""Which source reads which file of an upload."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from devices.reading.archive import DAMAGE, HEAD_BYTES, Upload
from devices.reading.entries import MISSHAPEN
from devices.reading.report import Report, Unreadable
from devices.reading.source import File, Source
from devices.sources import MEAL_PHOTOS, SOURCES, SPREADSHEET
from devices.sources.cairn_download import SOURCE as DOWNLOAD
from devices.sources.cairn_download.lines import READABLE
from devices.sources.spreadsheet.recognition import is_saved_as_one

BROKEN = "A file could not be read"
# What a reader raises when a file is not laid out as it expects.
MALFORMED = (Unreadable, *MISSHAPEN, *DAMAGE)
MANY_FILES, SHORT_HEAD = 256, 4096  # the whole heads of thousands of files would fill the memory
FEW_TABLES = 20  # any more, with names that Cairn does not know, are a part of some vendor's export


def sort_out(
    paths: Sequence[Path], stack: ExitStack, report: Report
) -> tuple[dict[str, list[File]], list[str]]:
    """The files that each source claims, and the names of the rest."""
    claimed: defaultdict[str, list[File]] = defaultdict(list)
    unknown: list[File] = []
    upload = Upload(stack, lambda name, cause: report.skip(BROKEN, f"{name}: {cause}"))
    for path in paths:
        for file in upload.files(path):
            if not file.head.strip() and "/" not in file.name:
                report.skip(BROKEN, f"{file.name}: the file is empty")
            elif source := next((source for source in SOURCES.values() if _claims(source, file)), None):
                files = claimed[source.name]
                files.append(file if len(files) < MANY_FILES else replace(file, head=file.head[:SHORT_HEAD]))
            else:
                unknown.append(replace(file, head=file.head[:4]))  # enough to know a workbook by
    # The tables in Cairn's own download repeat its events, for people to read.
    if copies := tuple(re.sub("[^/]*$", READABLE, f.name, count=1) for f in claimed.get(DOWNLOAD.name, ())):
        for files in (unknown, *claimed.values()):
            files[:] = [file for file in files if not file.name.startswith(copies)]
    exports = tuple(_exports(claimed))
    # With no vendor's export in sight, a few tables are the member's own whatever their columns are called.
    tables = [file for file in unknown if file.head and is_saved_as_one(file)]
    if not exports and len(tables) <= FEW_TABLES:
        for file in tables:
            unknown.remove(file)
            with file.open() as stream:
                claimed[SPREADSHEET].append(replace(file, head=stream.read(HEAD_BYTES)))
    photos = claimed.pop(MEAL_PHOTOS, [])
    if meals := [file for file in photos if not file.name.startswith(exports)]:
        claimed[MEAL_PHOTOS] = meals
    if len(meals) < len(photos):
        report.note(
            "Pictures inside a vendor's export are not taken as meals. Upload meal photos on their own."
        )
    names = [file.name.rpartition("/")[2] for file in unknown]
    return {source: files for source, files in claimed.items() if files}, names


def _exports(claimed: dict[str, list[File]]) -> set[str]:
    """What holds each vendor's file: its outermost zip, or else the folder that was uploaded."""
    names = (file.name for name in claimed.keys() - {MEAL_PHOTOS, SPREADSHEET} for file in claimed[name])
    return {holder[0] for name in names if (holder := re.match(r".*?\.zip/|[^/]*/", name))}


def _claims(source: Source, file: File) -> bool:
    try:
        return bool(file.head) and source.claims(file)
    except MALFORMED:
        return False
