"""The Menstrual Health folder of a Takeout. Its columns on fertility are never read."""

import re
from collections.abc import Iterator

from devices.clocks import ONE_DAY
from devices.events import Daily
from devices.metrics import CONTRACEPTION
from devices.reading.header import having
from devices.reading.layouts import Layouts
from devices.reading.periods import periods_in
from devices.reading.source import Context
from devices.reading.table import Table

# Fitbit does not list its types, so any that is not plainly free of hormones counts.
_NO_HORMONES = re.compile(r"none|non.?hormon|copper|condom|barrier|diaphragm|withdraw|natural|^$", re.I)


def _periods(table: Table, context: Context) -> Iterator[Daily]:
    by = table.column("period_source").texts
    if len(by.where(lambda text: not text)):
        context.report.note("Cycles with no period_source may be predictions, and were left out.")
    table = table.only(by.where(lambda text: text and "computed" not in text.lower()))
    firsts, lasts = (
        [at and at.date() for at in table.column(name).moments(None, required=False)]
        for name in ("period_start_date", "period_end_date")
    )
    return periods_in(firsts, lasts, context.report, "Fitbit's cycles")


def _birth_control(table: Table, context: Context) -> Iterator[Daily]:
    kinds, started = table.column("birth_control_type").texts, table.column("has_started").yes_no()
    rows = zip(table.column("event_date").dates(), kinds, started, strict=True)
    # Sorted, so that a change of method on one date ends with the yes.
    answers = dict(sorted((day, on != 0) for day, kind, on in rows if day and not _NO_HORMONES.search(kind)))
    if answers:  # a stop with no start says that they used it until then
        answers[min(answers) - ONE_DAY] = not answers[min(answers)]
    return (Daily(day, {CONTRACEPTION: float(answer)}) for day, answer in answers.items())


LAYOUTS = Layouts(
    {
        having("period_start_date", "period_end_date", "period_source"): _periods,
        having("birth_control_type", "event_date", "has_started"): _birth_control,
    }
)
