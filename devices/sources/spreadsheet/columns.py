"""Which column of a table is which."""

from itertools import islice
from statistics import median

from devices.metrics import DISTANCES, TAG_PREFIX, Unit, is_tag, metric, tag_name
from devices.own_measures import why_closed
from devices.reading.cells import NO, YES, Cells
from devices.reading.header import column_key
from devices.reading.numbers import readings
from devices.reading.report import Column
from devices.reading.source import Context
from devices.reading.table import Table
from devices.sources.spreadsheet.names import IGNORED, ROLES, Naming, meaning, naming_of, own_named
from devices.sources.spreadsheet.values import unit_of

SAMPLES = 3
LIGHTEST_IN_POUNDS = 100  # few adults weigh less, so smaller numbers are kilograms


def assign(table: Table, context: Context) -> tuple[dict[str, int], Naming]:
    """The column of each role and metric. The other columns are reported, for the member to map."""
    answers, report = context.answers.columns, context.report
    headers = [name or f"Column {number}" for number, name in enumerate(table.header, 1)]
    preferred = {key: place for place, key in enumerate(ROLES)}
    order = sorted(
        range(len(headers)),
        key=lambda i: (headers[i] not in answers, preferred.get(column_key(headers[i]), len(preferred))),
    )
    assigned: dict[str, int] = {}
    reported, is_all_known = {column.name for column in report.unknown_columns}, True
    for index in order:
        header, cells = headers[index], table.at(index)
        name = meaning(header, answers)
        if (own := own_named(answers.get(header, header))) and (reason := why_closed(own)):
            fate = "Its values were kept all the same." if name else f"“{header}” was not read."
            report.note(f"{reason} {fate}")
        if name == IGNORED or (not name and not cells.filled):
            continue
        if name == "weight_kg" and header not in answers and _may_be_pounds(cells):
            report.note(
                f"“{header}” has no unit and may be in pounds, so it was not read. "
                "Map it to weight_kg or weight_lb, or end its name with (kg) or (lb)."
            )
        elif name in DISTANCES and header not in answers and _lacks_a_unit(name, cells):
            report.note(
                f"“{header}” may be in km or miles, so it was not read. "
                "Map it, or end its name with (km) or (mi)."
            )
        elif name and name not in assigned and not _is_yes_no_for_an_amount(name, cells):
            assigned[name] = index
            if is_tag(name):
                context.tag(header if name == tag_name(header) else header[len(TAG_PREFIX) :].lstrip(":"))
            continue
        if name in assigned:
            report.note(f"{table.origin.name} has two columns for {name}. Column {index + 1} was not read.")
        is_all_known = False
        if header not in reported:
            reported.add(header)
            report.unknown_columns.append(Column(header, [t[:80] for t in islice(cells.filled, SAMPLES)]))
    return assigned, naming_of(table.header, assigned, is_all_known)


def _may_be_pounds(cells: Cells) -> bool:
    bare = [min(found.values()) for text in cells.filled.values() if (found := readings(text))]
    return bool(bare) and median(bare) >= LIGHTEST_IN_POUNDS and not unit_of("weight_kg", cells)


def _lacks_a_unit(name: str, cells: Cells) -> bool:
    bare = (number for text in cells.filled.values() for number in readings(text).values())
    return any(bare) and not unit_of(name, cells)


def _is_yes_no_for_an_amount(name: str, cells: Cells) -> bool:
    """A column of yes and no called 'Alcohol' is no number of drinks."""
    words = set(cells.filled.values())
    return (
        bool(words)
        and words <= YES | NO
        and name not in ROLES.values()
        and metric(name).unit is not Unit.YES_NO
    )
