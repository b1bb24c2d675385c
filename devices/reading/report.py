"""What an import tells its user about the things that it did not take."""

from dataclasses import asdict, dataclass, field
from typing import Any

EXAMPLES = 10  # places kept for each reason; the rest are only counted
# A table can have thousands of columns, and a page must still be able to show what was said about them.
MOST_COLUMNS, MOST_REMARKS = 100, 100


class Unreadable(Exception):
    """A file, or a whole upload, that cannot be read. The message names the cause in plain words."""


@dataclass(frozen=True)
class Column:
    """A spreadsheet column that Cairn does not know."""

    name: str
    samples: list[str]


class Ambiguous(Unreadable):
    """A file that reads two ways. `options` maps each possible answer to words that describe it."""

    def __init__(self, message: str, *, question: str, options: dict[str, str], subject: str = "") -> None:
        super().__init__(message)
        self.question = question  # the field of Answers that settles it
        self.options = options
        self.subject = subject  # what it is about, if the answer need not hold for the other files


@dataclass(frozen=True)
class Answers:
    """What the user has said about a file that Cairn could not settle alone."""

    date_order: str = ""  # "dmy", "mdy" or "ymd"
    decimal_mark: str = ""  # "." or ","
    columns: dict[str, str] = field(default_factory=dict)  # a header as written -> a metric, "date" or "time"
    night_date: str = ""  # "evening", "morning" or "day-after"
    same_day: str = ""  # "add", "largest" or "last"
    year: str = ""  # of the latest date, where dates have none
    mood: str = ""  # always by subject: a diary's own word for a mood -> "1" to "5", or "skip"
    by_subject: dict[str, str] = field(default_factory=dict)  # "question subject" -> the answer

    def about(self, question: str, subject: str) -> str:
        answer: str = self.by_subject.get(f"{question} {subject}") or getattr(self, question)
        return answer


@dataclass
class Skipped:
    count: int = 0
    places: list[str] = field(default_factory=list)


@dataclass
class Report:
    skipped: dict[str, Skipped] = field(default_factory=dict)  # by reason
    unknown_columns: list[Column] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def skip(self, reason: str, place: str) -> None:
        """`reason` is the same for every case of its kind; `place` is like 'sleepdata.csv, row 12 (-5)'."""
        entry = self.skipped.setdefault(reason, Skipped())
        entry.count += 1
        if len(entry.places) < EXAMPLES:
            entry.places.append(place)

    def note(self, text: str) -> None:
        if len(self.notes) < MOST_REMARKS and text not in self.notes:
            self.notes.append(text)


def remarks(report: Report) -> dict[str, Any]:
    """As plain JSON, for an import to keep."""
    reasons, notes = list(report.skipped.items()), list(report.notes)
    if rest := reasons[MOST_REMARKS:]:
        reasons[MOST_REMARKS:] = [("Other reasons", Skipped(sum(entry.count for _, entry in rest)))]
    if more := len(report.unknown_columns[MOST_COLUMNS:]):
        notes.append(
            f"Cairn lists only {MOST_COLUMNS} unknown columns, and leaves out {more:,} more. To bring in one "
            "of those, move it to the left or give it Cairn's name, and upload the file again."
        )
    return {
        "skipped": [{"reason": reason, **asdict(entry)} for reason, entry in reasons],
        "columns": [asdict(column) for column in report.unknown_columns[:MOST_COLUMNS]],
        "notes": notes,
    }
