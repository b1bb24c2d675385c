"""Data on its way out: a member's download and erasure, and a practice's backup and restore."""

from collections.abc import Iterator
from zipfile import ZipFile

from benchmarks.cost import Cost, growth
from benchmarks.figures import Figure
from benchmarks.made_exports import LAYOUTS
from benchmarks.made_exports.practice_sheet import write_sheet
from benchmarks.practice import empty_practice
from benchmarks.speed.importers import cost_by

DAYS, MEMBERS = 365, 20
METRIC = "sleep_minutes"


def run() -> Iterator[Figure]:
    usual, tenfold = _of_a_member(DAYS), _of_a_member(10 * DAYS)
    for case, costs in zip(("Download", "Erasure"), zip(usual, tenfold, strict=True), strict=True):
        yield growth(f"{case} of {DAYS} days of Apple Health, without start-up", *costs)
    usual, tenfold = _of_a_practice(MEMBERS), _of_a_practice(10 * MEMBERS)
    for case, costs in zip(("backup", "restore"), zip(usual, tenfold, strict=True), strict=True):
        yield growth(f"{case} of {MEMBERS} members × {DAYS} days, without start-up", *costs)


def _of_a_member(days: int) -> tuple[Cost, Cost]:
    with empty_practice() as practice:
        export, saved = (
            LAYOUTS["Apple Health"].write(practice.folder / "in", days),
            practice.folder / "out.zip",
        )
        cost_by(practice, "the upload page", export, METRIC, days, "ann")
        download = cost_by(practice, "the download", saved, METRIC, days, "ann")
        with ZipFile(saved) as archive:
            if (nights := archive.read("events.jsonl").count(b'"type":"sleep"')) != days:
                raise RuntimeError(f"The download holds {nights} of {days} nights.")
        return download, cost_by(practice, "erasure", saved, METRIC, 0, "ann")


def _of_a_practice(members: int) -> tuple[Cost, Cost]:
    with empty_practice() as practice, empty_practice() as other:
        sheet, saved = practice.folder / "practice.csv", practice.folder / "backup.zip"
        write_sheet(sheet, members, DAYS)
        practice.run("import_data", "--create", sheet)
        days = members * DAYS
        return cost_by(practice, "backup", saved, METRIC, days, ""), cost_by(
            other, "restore", saved, METRIC, days, ""
        )
