"""Oura, a ring: the trends CSV, the account export's CSV files, and the older JSON."""

from collections.abc import Iterator, Sequence

from devices.events import Event, Sleep, Workout, none_recorded
from devices.reading.source import Context, File, Source
from devices.sources.oura import json_export
from devices.sources.oura.tables import LAYOUTS, NIGHT


def claims(file: File) -> bool:
    return json_export.claims(file) or LAYOUTS.claims(file)


def read(files: Sequence[File], context: Context) -> Iterator[Event]:
    events: list[Event] = []
    for file in files:
        events += (
            json_export.read(file, context) if json_export.claims(file) else LAYOUTS.read([file], context)
        )
    yield from events
    worn = {event.end.date() for event in events if isinstance(event, Sleep)}
    trained = {event.start.date() for event in events if isinstance(event, Workout)}
    yield from none_recorded("exercise_minutes", sorted(worn), trained)


SOURCE = Source(
    name="oura",
    label="Oura",
    how_to=(
        "Sign in at membership.ouraring.com, choose Export data, and upload the zip when it is ready. "
        "A trends CSV or a JSON file from Oura on the Web works too."
    ),
    rank=20,
    metrics=frozenset({*NIGHT, "bedtime", "wake_time", "nap_minutes", "steps", "exercise_minutes", "period"}),
    claims=claims,
    read=read,
)
