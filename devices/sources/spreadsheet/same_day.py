"""Several rows for one day or moment: the foods of a day, two apps' accounts of it, or a correction."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from statistics import fmean

import numpy as np

from devices.metrics import Combine, Unit, metric
from devices.reading.coded import Coded, Indices, coded
from devices.reading.report import Ambiguous
from devices.reading.table import Table
from devices.sources.spreadsheet.names import Naming
from devices.sources.spreadsheet.timing import When, happens_twice
from devices.sources.spreadsheet.values import ColumnValues

ADD, LARGEST, LAST = SAME_DAY = ("add", "largest", "last")
FEW = 1 / 5  # of the days; with no more extra rows than this, they are corrections
EDGES = {"bedtime", "wake_time"}
MOST_PARTS = 100
LONGEST_BREAK = 3 * 60  # minutes, between two parts of one night


def rule_for(
    table: Table,
    members: Coded[str],
    whens: Coded[When | None],
    values: Mapping[str, ColumnValues],
    naming: Naming,
) -> str:
    """One of SAME_DAY. Cairn's own table means LAST. Raises Ambiguous where it matters and nothing says."""
    if answer := table.origin.context.answers.about("same_day", table.layout):
        if answer != LAST and values.keys() >= EDGES:
            table.origin.context.report.note(
                f"Where {table.origin.name} has separate sleeps for one date, only the longest was read."
            )
        return answer
    if naming.has_identifiers and naming.is_all_known:
        return LAST
    shared, zone = list(_shared_rows(members, whens)), table.origin.context.timezone
    clashes = []
    for rows in shared:
        when = whens[rows[0]]
        in_repeated_hour = isinstance(when, datetime) and happens_twice(when.replace(tzinfo=zone))
        if not in_repeated_hour and (name := _clash(table, rows, values, naming)):
            clashes.append((rows, name))
    days = len(whens) - sum(len(rows) - 1 for rows in shared)
    extra = sum(len(rows) - 1 for rows, _ in clashes)
    if not clashes or (naming.is_cairns and extra <= max(FEW * days, naming.is_all_known)):
        return LAST
    rows, name = next((clash for clash in clashes if _adds(clash[1])), clashes[0])
    found = [value for value in values[name].pick(rows) if value is not None]
    raise _question(table, int(rows[0]), whens[rows[0]], name, found)


def combined(rows: Sequence[dict[str, float]], rule: str) -> dict[str, float]:
    """One set of values from the rows of one day, by ADD or LARGEST."""
    found: defaultdict[str, list[float]] = defaultdict(list)
    longest = max(rows, key=_length_of_night)
    parts = _parts_of_night(rows, longest) if rule == ADD else [longest]
    added = set(map(id, parts))
    for row in rows:
        # Two accounts of a night do not mix, and a nap is no part of it.
        other_sleep = row is not longest and _length_of_night(row)
        for name, value in row.items():
            if not (other_sleep and metric(name).night) or (id(row) in added and _adds(name)):
                found[name].append(value)
    if longest.keys() >= EDGES:
        found["bedtime"], found["wake_time"] = [parts[0]["bedtime"]], [parts[-1]["wake_time"]]
    return {name: _of(name, values, rule) for name, values in found.items()}


def _of(name: str, values: list[float], rule: str) -> float:
    if metric(name).combine in (Combine.MEAN, Combine.NIGHT_MEAN):
        return fmean(values)
    if metric(name).unit is Unit.CLOCK:
        return values[-1]
    return sum(values) if rule == ADD and _adds(name) else max(values)


def _adds(name: str) -> bool:
    entry = metric(name)
    is_a_part = name.startswith(("steps_", "late_"))
    return is_a_part or (entry.combine is Combine.SUM and entry.unit is not Unit.YES_NO)


def _length_of_night(row: Mapping[str, float]) -> float:
    span = (row["wake_time"] - row["bedtime"]) % 1440 if row.keys() >= EDGES else 0
    return row.get("sleep_minutes") or row.get("in_bed_minutes") or span


def _parts_of_night(rows: Sequence[dict[str, float]], longest: dict[str, float]) -> list[dict[str, float]]:
    """In order, the rows that run on from the longest sleep. The others are naps."""
    if not longest.keys() >= EDGES:
        return list(rows)

    def gap(first: dict[str, float], second: dict[str, float]) -> float:
        return (second["bedtime"] - first["wake_time"]) % 1440

    parts, rest = [longest], [row for row in rows if row.keys() >= EDGES and row is not longest][:MOST_PARTS]
    while near := [row for row in rest if min(gap(parts[-1], row), gap(row, parts[0])) <= LONGEST_BREAK]:
        row = min(near, key=lambda row: min(gap(parts[-1], row), gap(row, parts[0])))
        parts.insert(len(parts) if gap(parts[-1], row) <= LONGEST_BREAK else 0, row)
        rest.remove(row)
    return parts


def _shared_rows(members: Coded[str], whens: Coded[When | None]) -> Iterator[Indices]:
    """Each set of two or more rows that have one member and one date or moment."""
    same = coded(whens.distinct)  # two spellings can give one date
    keys = members.codes.astype(np.int64) * len(whens.distinct) + same.codes[whens.codes]
    order = keys.argsort(kind="stable")
    _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    for start, count in zip(starts[counts > 1], counts[counts > 1], strict=True):
        yield order[start : start + count]


def _clash(table: Table, rows: Indices, values: Mapping[str, ColumnValues], naming: Naming) -> str:
    """A metric for which the rule makes a difference. A row that is only repeated makes none."""
    differ = not naming.is_all_known and any(len(set(c.pick(rows))) > 1 for c in table.origin.columns)
    for name in sorted(values, key=lambda name: not _adds(name)):
        found = [value for value in values[name].pick(rows) if value is not None]
        if len(set(found)) > 1 or (differ and len(found) > 1 and found[0] and _adds(name)):
            return name
    return ""


def _question(table: Table, index: int, when: When, name: str, found: list[float]) -> Ambiguous:
    entry = metric(name)

    def shown(value: float) -> str:
        return f", {round(value, 1):,g} {entry.unit.value}".rstrip() if _adds(name) else ""

    options = {
        ADD: f"Parts of the day, such as foods: add them up{shown(sum(found))}",
        LARGEST: f"The same day from several apps: take the largest{shown(max(found))}",
        LAST: f"Corrections: take the last{shown(found[-1])}",
    }
    message = (
        f"In {table.origin.name}, {len(found)} rows give {entry.label.lower()} for {when.day} {when:%B %Y}, "
        f"starting at row {table.origin.rows[index]}. What are such rows?"
    )
    if not _adds(name):
        message += " The first two answers take the longest sleep, and the mean of ratings and the like."
    return Ambiguous(message, question="same_day", options=options, subject=table.layout)
