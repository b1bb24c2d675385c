"""`export_data`, for a practice and for one member."""

from collections.abc import Iterator

from benchmarks.cost import Cost, growth
from benchmarks.figures import Figure
from benchmarks.practice import empty_practice

MEMBERS, DAYS = 40, 365
EXPORTS = ("days", "insights", "rules", "days --member=m0")


def run() -> Iterator[Figure]:
    usual, tenfold = _exported(MEMBERS), _exported(10 * MEMBERS)
    for export in EXPORTS:
        yield growth(f"export_data {export}, {MEMBERS} members × {DAYS} days", usual[export], tenfold[export])


def _exported(members: int) -> dict[str, Cost]:
    with empty_practice() as practice:
        practice.call("benchmarks.population:populate", members, DAYS)
        practice.run("mine")
        return {export: practice.cost("export_data", *export.split()) for export in EXPORTS}
