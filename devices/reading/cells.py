"""A column's cells, read together: one cell such as 31/01/2026 or 12,5 shows how to read the others.

Each reader gives one entry a row. An empty cell gives None. So does a bad one, which is also reported.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, tzinfo
from functools import cached_property
from itertools import repeat
from typing import TypeVar

from devices.clocks import clock_of
from devices.metrics import Metric, Unit, metric
from devices.reading import dates, measures, numbers
from devices.reading.coded import Coded, Indices, coded
from devices.reading.date_order import HALF_CONVERTED, Spellings, half_converted, possible_orders
from devices.reading.report import Ambiguous, Unreadable
from devices.reading.source import Context

T = TypeVar("T")

MISSING = {"", "-", "--", "---", "–", "—", "?", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "\\n"}
MISSING |= {"nan", "nat", "none", "null", "nil", "missing", "unknown", "no data", "not set"}
YES = {"yes", "y", "true", "t", "x", "✓", "✔", "ja", "j", "wahr", "waar", "oui", "vrai", "si", "sí", "sì"}
YES |= {"sim", "verdadero", "verdadeiro", "vero"}
NO = {"no", "n", "false", "f", "nein", "nee", "nej", "nei", "falsch", "onwaar", "non", "faux", "não", "falso"}
LONGEST_CELL = 80  # no number or date is longer


def plain(text: str) -> str:
    """Lower case, with ordinary digits and single spaces, and empty for any spelling of 'missing'."""
    text = " ".join(unicodedata.normalize("NFKC", text[:LONGEST_CELL]).lower().split())
    return "" if text in MISSING else text.removeprefix("'")  # a spreadsheet's mark for 'keep as text'


@dataclass(frozen=True)
class TableOrigin:
    """The table that a column is part of."""

    name: str
    rows: Indices  # each row's number in the file
    columns: Sequence[Coded[str]]
    context: Context
    sample: Callable[[str], Spellings] | None = None  # for a part of a file: a column's dates from all of it

    def place(self, index: int) -> str:
        return f"{self.name}, row {self.rows[index]}"

    def skip(self, index: int, reason: str, value: str = "") -> None:
        self.context.report.skip(reason, self.place(index) + (f" ({value[:LONGEST_CELL]})" if value else ""))

    @cached_property
    def decimal_mark(self) -> str:
        texts = {text for column in self.columns for text in column.distinct if len(text) < LONGEST_CELL}
        return numbers.proven_mark(map(numbers.readings, texts))


@dataclass(frozen=True)
class Cells:
    name: str
    texts: Coded[str]
    origin: TableOrigin

    @cached_property
    def filled(self) -> dict[str, str]:
        """Each different text that is not a spelling of 'missing', with its `plain` form."""
        return {text: cleaned for text in self.texts.distinct if (cleaned := plain(text))}

    def values(self, name: str, unit: str = "", *, zero_is_missing: bool = False) -> Coded[float | None]:
        """Values of the metric `name`, in its own unit. Impossible ones are skipped.

        Bare numbers are in `unit` ('s', 'h', 'lb', 'f', ...), or else in the one that the header ends with.
        """
        return self._values(metric(name), unit, zero_is_missing)

    def minutes(self, unit: str = "") -> Coded[float | None]:
        """Lengths of time that are no metric, such as that of a timer left running for days."""
        return self._values(replace(metric("exercise_minutes"), label=self.name, high=10**7), unit, False)

    def numbers(self, *, high: float, low: float = 0) -> Coded[float | None]:
        """Amounts that are no metric, such as kilocalories. A cell may repeat the header's unit."""
        unit = "".join(measures.header_words(self.name)[-1:])
        entry = replace(metric("training_load"), label=self.name, low=low, high=high, decimals=2, noun=unit)
        return self._values(entry, "", False)

    def _values(self, entry: Metric, unit: str, zero_is_missing: bool) -> Coded[float | None]:
        if entry.unit is Unit.CLOCK:
            found, wanted = self._clocks(), "a time of day"
        elif entry.unit is Unit.YES_NO:
            found, wanted = self._answers(), "yes or no"
        else:
            found, wanted = self._amounts(entry, unit or measures.header_unit(entry, self.name)), "a number"
        faults = {text: f"“{self.name}” is not {wanted}" for text in self.filled if text not in found}
        if zero_is_missing:
            found = {text: value for text, value in found.items() if value}
        limits = f"{entry.low:g} to {entry.high:g} {entry.unit.value}".strip()
        impossible = f"{entry.label} is outside what is possible ({limits})"
        faults |= {text: impossible for text, value in found.items() if not entry.allows(value)}
        return self._spread(found, faults)

    def yes_no(self) -> Coded[float | None]:
        return self.values("tag:")

    def dates(self) -> Coded[date | None]:
        """Every row needs one, so an empty cell is reported too."""
        return self._dated(datetime.date, required=True)

    def moments(self, zone: tzinfo | None, *, required: bool = True) -> Coded[datetime | None]:
        """Dates with times. Those that give no offset of their own are in `zone`."""
        return self._dated(lambda at: at if at.tzinfo else at.replace(tzinfo=zone), required)

    def utc_moments(self, offsets: Sequence[str] = ()) -> Sequence[datetime | None]:
        """Times in UTC that need not say so, on the clock of each row's offset or else the member's."""
        home, moments = self.origin.context.timezone, self.moments(UTC)
        texts = coded(offsets).map(plain)
        if any(text and not dates.utc_offset(text) for text in texts.distinct):
            self.origin.context.report.note(
                "Times whose UTC offset cannot be read are on the member's clock."
            )
        zones = texts.map(dates.utc_offset) or repeat(None)
        return [at and at.astimezone(zone or home) for at, zone in zip(moments, zones, strict=False)]

    def clocks(self) -> Coded[time | None]:
        return self.values("bedtime").map(lambda at: None if at is None else clock_of(at))

    def _spread(self, found: Mapping[str, T], faults: Mapping[str, str]) -> Coded[T | None]:
        if faults:
            found = {text: value for text, value in found.items() if text not in faults}
            for index in self.texts.where(faults.get):
                self.origin.skip(index, faults[self.texts[index]], self.texts[index])
        return self.texts.map(found.get)

    def _ask(self, text: str, question: str, options: dict[str, str]) -> Ambiguous:
        place = self.origin.place(self.texts.index(text))
        choices = "; ".join(options.values())
        message = (
            f"{place}: “{text}” in the column “{self.name}” can be read in more than one way. {choices}."
        )
        return Ambiguous(message, question=question, options=options)

    def _dated(self, finish: Callable[[datetime], T], required: bool) -> Coded[T | None]:
        spellings = {text: dates.readings(cleaned) for text, cleaned in self.filled.items()}
        evidence = spellings
        if self.origin.sample and any(found and "" not in found for found in spellings.values()):
            evidence = {**self.origin.sample(self.name), **spellings}
        if half_converted(evidence):
            raise Unreadable(HALF_CONVERTED.format(place=self.origin.name, column=self.name))
        orders = possible_orders(evidence, self.origin.context.answers.date_order)
        found = {}
        for text, readings in spellings.items():
            meanings = {order: readings[order] for order in ("", *orders) if order in readings}
            if len(set(meanings.values())) > 1:
                options = {o: f"{dates.ORDERS[o]}: {at.day} {at:%B %Y}" for o, at in meanings.items()}
                raise self._ask(text, "date_order", options)
            if meanings:
                found[text] = finish(meanings.popitem()[1])
        faults = {text: f"“{self.name}” is not a date" for text in self.filled if text not in found}
        if required:
            faults |= dict.fromkeys(self.texts.distinct - self.filled.keys(), f"“{self.name}” is empty")
        return self._spread(found, faults)

    def _clocks(self) -> dict[str, float]:
        # 23.30 is a time in some countries, but next to 23.5 or 23.75 it is a number of hours.
        hours = any(re.fullmatch(r"\d+\.(\d|[6-9]\d|\d{3,})", text) for text in self.filled.values())
        found = {}
        for text, cleaned in self.filled.items():
            stamps = dates.readings(cleaned).values() if ":" in cleaned else ()
            at = dates.clock(cleaned) or next(iter(stamps), None)
            if isinstance(at, datetime) and at.tzinfo and not at.utcoffset():  # UTC is not the member's clock
                at = at.astimezone(self.origin.context.timezone)
            if at and not (hours and numbers.readings(cleaned)):
                found[text] = at.hour * 60 + at.minute + at.second / 60
        return found

    def _answers(self) -> dict[str, float]:
        found = {}
        for text, cleaned in self.filled.items():
            digit = numbers.number(cleaned.replace(",", "."), ".")
            if cleaned in YES or cleaned in NO or digit in (0, 1):
                found[text] = float(cleaned in YES or digit == 1)
        return found

    def _amounts(self, entry: Metric, unit: str) -> dict[str, float]:
        found = measures.durations(entry, self.filled) if entry.unit is Unit.MINUTES else {}
        spellings = {}
        for text, cleaned in self.filled.items():
            digits, word = measures.split_unit(cleaned)
            convert = measures.conversion(entry, word or unit)
            if convert and (readings := numbers.readings(digits)):
                spellings[text] = {mark: convert(value) for mark, value in readings.items()}
        mark = self._decimal_mark(entry, spellings)
        found |= {text: values.get(mark, next(iter(values.values()))) for text, values in spellings.items()}
        if entry.unit is Unit.PERCENT and self._holds_fractions(found):
            return {text: round(value * 100, 6) for text, value in found.items()}
        return found

    def _holds_fractions(self, found: Mapping[str, float]) -> bool:
        """A spreadsheet keeps a cell that shows 83% as 0.83."""
        bare = not any("%" in text for text in found)
        return bare and max(found.values(), default=0) <= 1 and any(0 < value < 1 for value in found.values())

    def _decimal_mark(self, entry: Metric, spellings: Mapping[str, dict[str, float]]) -> str:
        """The mark by which to read numbers such as 1.234, which may also be 1234."""
        unsure = {text: values for text, values in spellings.items() if len(set(values.values())) > 1}
        if not unsure:
            return "."
        possible = [m for m in numbers.MARKS if all(entry.allows(values[m]) for values in unsure.values())]
        answer = self.origin.context.answers.decimal_mark
        if mark := numbers.proven_mark(spellings.values()) or answer:
            return mark
        if entry.unit is Unit.COUNT and not entry.decimals:  # nobody counts 8.432 steps
            whole = [m for m in numbers.MARKS if all(values[m].is_integer() for values in unsure.values())]
            possible = [m for m in possible if m in whole] or whole
            if possible:
                return max(possible, key=lambda m: next(iter(unsure.values()))[m])
        if self.origin.decimal_mark:
            return self.origin.decimal_mark
        fitting = [m for m in numbers.MARKS if any(entry.allows(values[m]) for values in unsure.values())]
        if len(possible) == 1 or len(fitting) < 2:
            return [*possible, *fitting, "."][0]
        text = next(iter(unsure))
        values = numbers.readings(measures.split_unit(self.filled[text])[0])
        options = {".": f"Decimal point: {values['.']:g}", ",": f"Decimal comma: {values[',']:g}"}
        raise self._ask(text, "decimal_mark", options)
