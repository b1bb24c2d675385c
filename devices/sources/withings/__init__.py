"""Withings scales, watches and sleep mats: the CSV files of the account export."""

from collections.abc import Iterator, Sequence

from devices.events import Event
from devices.reading.layouts import Layouts
from devices.reading.row_events import with_rest_days
from devices.reading.source import Context, File, Source
from devices.reading.table import has_table
from devices.sources.withings.tables import LAYOUTS, NIGHT, TOTALS, read_steps


def _holds_steps(file: File) -> bool:
    """Each daily total has a file of `date,value`, so only the name tells which it is."""
    return "aggregates_steps" in file.name.lower().rpartition("/")[2] and has_table(file, TOTALS)


def claims(file: File) -> bool:
    return LAYOUTS.claims(file) or _holds_steps(file)


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    yield from LAYOUTS.read(files, context)
    yield from Layouts({TOTALS: read_steps}).read([*filter(_holds_steps, files)], context)


SOURCE = Source(
    name="withings",
    label="Withings",
    how_to=(
        "In the Withings app, open your profile, then Settings, and choose Export All Health Data. "
        "Upload the zip that Withings emails to you."
    ),
    rank=35,
    metrics=frozenset(
        {*NIGHT, "sleep_minutes", "in_bed_minutes", "sleep_efficiency_pct", "bedtime", "wake_time"}
        | {"nap_minutes", "weight_kg", "steps", "exercise_minutes"}
    ),
    claims=claims,
    read=lambda files, context: with_rest_days(read(files, context)),
)
