"""The email address that a table gives for each person, to which a lead may give their history."""

from devices.reading.cells import Cells
from devices.reading.coded import Coded
from devices.reading.report import Column
from devices.reading.source import Context


def note_owners(members: Coded[str], addresses: Cells, context: Context) -> None:
    """One row of a person's is enough to give their address."""
    for handle, text in set(zip(members, addresses.texts, strict=True)):
        if text in addresses.filled:
            context.owners.setdefault(handle, set()).add(addresses.filled[text].lower())
    # Several addresses and no names: this column may be what tells people apart, so the uploader is asked.
    unnamed, reported = sorted(context.owners.get("", ())), context.report.unknown_columns
    if len(unnamed) > 1 and all(column.name != addresses.name for column in reported):
        reported.append(Column(addresses.name, [address[:80] for address in unnamed[:3]]))
