"""Strava: activities.csv from the account archive, in the language of the account."""

import re
from collections.abc import Iterator, Sequence

from devices.events import Event
from devices.reading.report import Unreadable
from devices.reading.source import Context, File, Source
from devices.reading.table import has_table, read_tables, top_rows
from devices.sources.strava.activities import HEADER, LANGUAGES, read_activities


def claims(file: File) -> bool:
    return has_table(file, HEADER) or _is_translated(file)


def _is_translated(file: File) -> bool:
    """In any language, names repeat in the header, and a row opens with an id and then a time."""
    rows = [row for row, _ in top_rows(file) if len(row) > 6]
    named = any(len({*filter(None, row)}) <= len([*filter(None, row)]) - 2 for row in rows[:1])
    return named and any(row[0].isdecimal() and re.search(r"\d{4}.*\d[:.]\d\d", row[1]) for row in rows[1:])


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    for file in files:
        if not has_table(file, HEADER):
            raise Unreadable(
                f"{file.name} looks like a Strava export in a language that Cairn cannot read. It reads "
                f"{LANGUAGES}. Set Strava's website to one of them and ask for the archive again."
            )
        for table in read_tables(file, context, HEADER):
            yield from read_activities(table, context)


SOURCE = Source(
    name="strava",
    label="Strava",
    how_to=(
        "On strava.com, open Settings, My Account, then Download your account, and request your archive. "
        "Upload the zip, or only its activities.csv."
    ),
    rank=50,
    metrics=frozenset({"exercise_minutes", "training_load"}),
    claims=claims,
    read=read,
)
