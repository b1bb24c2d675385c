"""The member's own table: metric columns by `date` or by `time`, for one person or many."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from devices.events import Event
from devices.metrics import METRICS
from devices.reading.source import Context, File, OfMember, Source
from devices.sources.spreadsheet.events import events_of
from devices.sources.spreadsheet.people import own_rows
from devices.sources.spreadsheet.recognition import claims, tables
from devices.sources.spreadsheet.sheets import Sheet, sheets_of


def read(files: Sequence[File], context: Context) -> Iterator[Event | OfMember]:
    found = (table for file in files for table in tables(file, context))
    by_member: defaultdict[str, list[Sheet]] = defaultdict(list)
    for table in own_rows(list(found), context) if context.member else found:
        for sheet in sheets_of(table, context):
            for handle in sheet.rows_of:
                by_member[handle].append(sheet)
    for handle in sorted(by_member):
        yield OfMember(handle)
        yield from events_of(handle, by_member[handle], context.zones.get(handle, context.timezone))


SOURCE = Source(
    name="spreadsheet",
    label="Spreadsheet",
    how_to=(
        "Save it as CSV or xlsx, with a date column and a column for each measurement, such as steps or "
        "sleep_minutes. With those names, a night goes on the date of the evening on which it starts. "
        "With other names, Cairn asks what they mean after the upload."
    ),
    rank=10,
    metrics=frozenset(METRICS),
    claims=claims,
    read=read,
)
