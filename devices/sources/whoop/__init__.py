"""WHOOP, a strap. Its export is four CSV files in the language of the app, joined on a cycle's start."""

import re
from collections.abc import Iterator, Sequence

from devices.events import Event
from devices.reading.header import having
from devices.reading.report import Unreadable
from devices.reading.source import Context, File, Source
from devices.reading.table import has_table, read_tables
from devices.sources.whoop.cycles import Cycles
from devices.sources.whoop.names import CYCLE_START, LANGUAGES, NIGHT

HEADER = having(CYCLE_START)
# In any language, a row opens with the start and end of a cycle and then its zone.
ROW = re.compile(rb'^"?\d{4}-[-\d :]{11,15}"?[,;]"?[-\d :]*"?[,;]"?UTC(Z|[+-]\d\d:\d\d)', re.MULTILINE)


def claims(file: File) -> bool:
    return has_table(file, HEADER) or bool(ROW.search(file.head[:4096]))


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    cycles = Cycles(context)
    for file in files:
        tables = list(read_tables(file, context, HEADER))
        if not tables or not all(cycles.add(table) for table in tables):
            raise Unreadable(
                f"{file.name} is a WHOOP export whose column names Cairn cannot read. It reads these "
                f"languages: {LANGUAGES}. Set the app to one of them and export again."
            )
    return cycles.events()


SOURCE = Source(
    name="whoop",
    label="WHOOP",
    how_to="In the app, open More, App Settings, then Data Export. Upload the zip that WHOOP emails to you.",
    rank=22,
    metrics=frozenset({*NIGHT, "bedtime", "wake_time", "nap_minutes", "exercise_minutes", "period"}),
    claims=claims,
    read=read,
)
