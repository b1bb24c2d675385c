"""The commands that write out a practice or one member, and those that change it."""

from collections.abc import Iterator

from benchmarks.cost import Cost, growth
from benchmarks.figures import Figure
from benchmarks.practice import empty_practice

MEMBERS, DAYS = 40, 365
COMMANDS = (
    *(f"export_data {table}" for table in ("days", "insights", "rules", "weeks", "days --member=m0")),
    "export_member m0 {folder}/whole.zip",
    "measure nausea --role=outcome --better=less --yes-no",
    "erase_member m0 --yes",
)


def run() -> Iterator[Figure]:
    usual, tenfold = _costs(MEMBERS), _costs(10 * MEMBERS)
    for command in COMMANDS:
        yield growth(f"{command}, {MEMBERS} members × {DAYS} days", usual[command], tenfold[command])


def _costs(members: int) -> dict[str, Cost]:
    with empty_practice() as practice:
        practice.call("benchmarks.population:populate", members, DAYS)
        practice.run("mine")
        return {
            command: practice.cost(*(word.format(folder=practice.folder) for word in command.split()))
            for command in COMMANDS
        }
