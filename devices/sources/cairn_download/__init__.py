"""A member's download from Cairn. Each event keeps the source that it first came from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import orjson

from devices import sources
from devices.events import Daily, Event, Reading, Sleep
from devices.own_measures import UnknownMeasure, is_own, own_measures
from devices.reading.archive import MB
from devices.reading.entries import MISSHAPEN, is_json_with
from devices.reading.json_stream import BOM
from devices.reading.report import Unreadable
from devices.reading.source import Context, File, OfSource, Source
from devices.sources.cairn_download import lines

MAX_LINE_BYTES = 20 * MB  # a reading for each second of a day takes 4 MB


def read(files: Sequence[File], context: Context) -> Iterator[Event | OfSource]:
    if context.by_coach:
        raise Unreadable(
            "Only the member can upload a Cairn download, since it holds their own corrections and choices."
        )
    unknown: set[str] = set()
    for file in files:
        with file.open() as stream:
            for number, text in enumerate(iter(partial(stream.readline, MAX_LINE_BYTES), b""), 1):
                try:
                    if number == 1:
                        choices = lines.choices_in(orjson.loads(text.removeprefix(BOM)))
                    else:
                        yield from _line(text, unknown)
                except MISSHAPEN:
                    raise Unreadable(f"{file.name} is cut off or was changed, at line {number:,}.") from None
        context.choices.source_order |= choices.source_order
        context.choices.excluded += choices.excluded
        context.choices.zones = choices.zones or context.choices.zones
        if choices.source_order or choices.excluded:
            context.report.note("The days that you left out, and your order of sources, came with it.")
    for name in sorted(unknown):
        context.report.note(f"{UnknownMeasure(name)} Upload this download again then, to add its values.")


def _line(text: bytes, unknown: set[str]) -> Iterator[Event | OfSource]:
    if text.strip():
        line = orjson.loads(text)
        if line["source"] not in (*sources.SOURCES, *sources.BY_PEOPLE):
            raise ValueError
        yield OfSource(line["source"])
        for event in lines.events_in(line):
            names = [event.metric] if isinstance(event, Reading) else getattr(event, "values", ())
            unknown.update(name for name in names if is_own(name) and name not in own_measures())
            if isinstance(event, Daily | Sleep) and unknown:
                yield replace(event, values={n: v for n, v in event.values.items() if n not in unknown})
            elif unknown.isdisjoint(names):
                yield event


SOURCE = Source(
    name="cairn_download",
    label="Cairn download",
    how_to="In the Cairn that you used before, open Settings, then Your privacy, and download your data. "
    "Upload the zip as it is.",
    rank=0,  # no event is stored under this name
    metrics=frozenset(),
    claims=lambda file: is_json_with(file, lines.MARK, "source_order"),
    read=read,
)
