"""One member's part of tables that may hold several people."""

import re
import unicodedata

from devices.reading.coded import Coded, coded
from devices.reading.report import Unreadable
from devices.reading.source import Context
from devices.reading.table import Table
from devices.sources.spreadsheet.names import MEMBER, meaning

NAMELESS = "The row names no member"


def tidy_handle(name: str) -> str:
    """One spelling for names that look the same: with plain spaces, and nothing invisible."""
    return " ".join(
        re.sub("[\u200b\u200e\u200f\u2060\ufeff\xad]", "", unicodedata.normalize("NFC", name)).split()
    )


def handles_in(column: Coded[str]) -> Coded[str]:
    tidy = coded(map(tidy_handle, column.distinct))
    return Coded(tidy.distinct, tidy.codes[column.codes])


def own_rows(tables: list[Table], context: Context) -> list[Table]:
    """Others' rows go before any cell is read, so no report, question or preview can quote them.

    A file about one person is the member's, whatever it calls them.
    """
    named = [_handles(table, context) for table in tables]
    people = {handle for handles in named for handle in handles.distinct if handle}
    if len(people) < 2:
        return tables
    member = tidy_handle(context.member)
    theirs = {member} & people or {name for name in people if name.casefold() == member.casefold()}
    if not theirs:
        raise Unreadable(f"It holds {len(people)} people, and none of them is called {context.member}.")
    context.report.note(f"The file holds several people. Only the rows of {context.member} were taken.")
    kept = []
    for table, handles in zip(tables, named, strict=True):
        if any(handles.distinct):
            for index in handles.where(lambda handle: not handle):
                table.skip(index, NAMELESS)
            table = table.only(handles.where(theirs.__contains__))
        kept.append(table)
    return kept


def _handles(table: Table, context: Context) -> Coded[str]:
    for header, column in zip(table.header, table.origin.columns, strict=True):
        if meaning(header, context.answers.columns) == MEMBER:
            return handles_in(column)
    return coded(())
