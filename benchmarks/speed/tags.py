"""Ten times the tags, as more of them and as more rows, in sheets and in a diary's notes."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import count
from pathlib import Path

from benchmarks.cost import Cost, growth
from benchmarks.figures import Figure
from benchmarks.practice import empty_practice
from benchmarks.speed.importers import COMMAND, cost_by

Lines = Callable[[int, list[date]], Iterator[str]]  # given the number of tags


def wide(tags: int, days: list[date]) -> Iterator[str]:
    yield ",".join(["date,steps", *(f"tag:habit {tag}" for tag in range(tags))])
    for row, day in enumerate(days):
        yield ",".join([f"{day},5000", *("01"[(row + tag) % 3 == 0] for tag in range(tags))])


def timed(tags: int, days: list[date]) -> Iterator[str]:
    """A log with a row for each entry, which fills one cell."""
    yield ",".join(["time,steps", *(f"tag:habit {tag}" for tag in range(tags))])
    for row, day in enumerate(days):
        yield f"{day} 08:00,50{',' * tags}"
        for tag in range(row % 10, tags, 10):
            yield f"{day} 12:{tag % 60:02},{',' * tag}1{',' * (tags - tag - 1)}"


def notes(tags: int, days: list[date]) -> Iterator[str]:
    """Sleep Cycle's. Each night has a fiftieth of the tags."""
    yield "Start;End;Sleep quality;Time in bed;Wake up;Sleep Notes;Heart rate;Activity (steps)"
    for row, day in enumerate(days):
        words = ":".join(f"Habit {tag}" for tag in range(row % 50, tags, 50))
        yield f"{day} 23:00:00;{day + timedelta(1)} 07:00:00;80%;8:00;;{words};60;5000"


# The usual tags and days, and ten times one of them.
CASES: list[tuple[str, Lines, tuple[int, int], tuple[int, int]]] = [
    ("A column for each tag", wide, (20, 365), (200, 365)),
    ("A column for each tag", wide, (20, 365), (20, 3650)),
    ("A column for each tag", wide, (490, 100), (4900, 100)),
    ("A column for each tag", wide, (490, 100), (490, 1000)),
    ("A column for each tag", wide, (1900, 30), (19_000, 30)),
    ("Tags in notes", notes, (1000, 365), (10_000, 365)),
    ("Tags in notes", notes, (10_000, 365), (100_000, 365)),
    ("Tags in notes", notes, (1000, 365), (1000, 3650)),
    ("A row for each timed tag", timed, (20, 365), (20, 3650)),
]


def run() -> Iterator[Figure]:
    handles = (f"m{number}" for number in count())
    with empty_practice() as practice:

        def cost(lines: Lines, tags: int, days: int) -> Cost:
            write(path := practice.folder / "tags.csv", lines, tags, days)
            found = cost_by(practice, COMMAND, path, "steps", days, next(handles))
            return found._replace(seconds=found.cpu_seconds)

        for name, lines, usual, tenfold in CASES:
            case = f"{name}, in CPU time, from {usual} tags and days to {tenfold}"
            yield growth(case, cost(lines, *usual), cost(lines, *tenfold))


def write(path: Path, lines: Lines, tags: int, days: int) -> None:
    dates = [date.today() - timedelta(ago) for ago in range(days + 2, 2, -1)]
    path.write_text("\n".join(lines(tags, dates)) + "\n")
