"""Rows that do not fit their header. Reading one would put a value in the wrong column, or halve it."""

import re
from collections import Counter

import numpy as np

from devices.reading.body import Body
from devices.reading.coded import Coded
from devices.reading.delimited import Row

CUT_OFF = "The row is cut off"
TOO_FEW = "The row has fewer cells than the header"
TOO_MANY = "The row has more cells than the header"
ENOUGH_TO_COMPARE = 10


def misfits(header: Row, body: Body, ends_mid_line: bool) -> dict[int, str]:
    """The index of each row that cannot be trusted, with the reason."""
    lengths, rows = body.lengths, len(body.lengths)
    if not rows:
        return {}
    named = max(index for index, name in enumerate(header, 1) if name)
    short = np.flatnonzero(lengths < named)
    # Some programs leave out a row's last cells when they are empty. Then many rows are short, not one.
    short_by_habit = len(short) == rows or len(short) >= max(2, rows / 5)
    usual = Counter(lengths.data).most_common(1)[0][0]
    long = np.flatnonzero((lengths > len(header)) & (lengths != usual))
    faults = {} if short_by_habit else dict.fromkeys(short.tolist(), TOO_FEW)
    faults |= dict.fromkeys(long.tolist() + body.overflowing, TOO_MANY)
    if ends_mid_line:
        last = int(lengths[-1])
        lost_cells = last < lengths[:-1].min(initial=named)
        if lost_cells or (last <= len(header) and _ends_mid_number(body.columns[last - 1])):
            faults[rows - 1] = CUT_OFF
    return dict(sorted(faults.items()))


def _ends_mid_number(column: Coded[str]) -> bool:
    """Whether the last cell stops at its decimal mark, or has lost digits that all those above it have."""
    last = column[-1]
    if re.fullmatch(r"\d+[.,]", last):
        return True
    filled = column.where(bool)[:-1]
    if len(filled) < ENOUGH_TO_COMPARE:
        return False
    above = set(column.pick(filled))
    if re.match(r"\d+[-/.]\d+[-/.]", last):  # a date
        widths = set(map(len, above))
        return len(widths) == 1 and len(last) < widths.pop()
    if not re.fullmatch(r"[0-9]{1,15}", last):
        return False
    least = min(int(match[0]) if (match := re.match(r"[0-9]{1,15}", cell)) else 0 for cell in above)
    return len(last) < len(str(least)) and 0 < int(last) < least / 2
