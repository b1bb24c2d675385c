"""Every source by `import_data`, some by the page, the API and a push, and a day added to ten years.

Times leave out the start of the process, which would hide their growth. Memory is that of the whole process.
"""

from collections.abc import Iterator
from pathlib import Path
from uuid import uuid4

import pandas as pd

from benchmarks.cost import Cost, growth
from benchmarks.figures import Figure
from benchmarks.made_exports import LAYOUTS, apps
from benchmarks.made_exports.practice_sheet import write_sheet
from benchmarks.practice import Practice, empty_practice

COMMAND, PUSH = "import_data", "a push"
PHONES = ("Health Auto Export", "HC Webhook")
TEN_YEARS, A_DAY_SECONDS = 3650, 0.15
A_YEAR_SECONDS, FLAT = 2, 1.2


def run() -> Iterator[Figure]:
    with empty_practice() as practice:
        for source in LAYOUTS:
            yield from (
                _a_year_and_ten(practice, source)
                if source in apps.LAYOUTS
                else [_both_sizes(practice, source, COMMAND)]
            )
        yield _workbook(practice)
        for way in ("the upload page", "the upload API"):
            yield from (_both_sizes(practice, source, way) for source in ("Sleep Cycle", "Apple Health"))
        yield from (_both_sizes(practice, source, PUSH, days=7) for source in PHONES)
        yield _one_more_day(practice, "Apple Health", COMMAND)
        yield _one_more_day(practice, "Spreadsheet of days", COMMAND)
        yield _one_more_day(practice, "HC Webhook", PUSH)
    yield growth("Spreadsheet of 50 members × 365 days and 20 metrics", *map(_practice_sheet, (50, 500)))


def _both_sizes(practice: Practice, source: str, way: str, days: int = 0) -> Figure:
    layout = LAYOUTS[source]
    usual = days or layout.days
    costs = (
        cost_by(practice, way, _made(practice, source, n), layout.metric, n, _new_handle())
        for n in (usual, 10 * usual)
    )
    return growth(f"{source}, {usual} days, by {way}", *costs)


def _a_year_and_ten(practice: Practice, source: str) -> Iterator[Figure]:
    metric, case = LAYOUTS[source].metric, f"{source}, 365 days, by {COMMAND}"
    year, ten = (
        cost_by(practice, COMMAND, _made(practice, source, n), metric, n, _new_handle())
        for n in (365, TEN_YEARS)
    )
    times = ten.megabytes / year.megabytes
    yield growth(case, year, ten)
    yield Figure(
        f"{source}: CPU for a year; memory at ten years over that at one",
        f"{year.cpu_seconds:.2f} s; {times:.2f}",
        f"under {A_YEAR_SECONDS} s; under {FLAT}",
        year.cpu_seconds < A_YEAR_SECONDS and times < FLAT,
    )


def _workbook(practice: Practice) -> Figure:
    costs = []
    for days in (365, 3650):
        path = _made(practice, "Spreadsheet of days", days)
        pd.read_csv(path, parse_dates=["date"]).to_excel(path.with_suffix(".xlsx"), index=False)
        costs.append(cost_by(practice, COMMAND, path.with_suffix(".xlsx"), "steps", days, _new_handle()))
    return growth(f"Spreadsheet as xlsx, 365 days, by {COMMAND}", *costs)


def _one_more_day(practice: Practice, source: str, way: str) -> Figure:
    metric, handle = LAYOUTS[source].metric, _new_handle()
    at_once = TEN_YEARS // 2 if way == PUSH else TEN_YEARS  # ten years would pass the limit for one push
    for stored in range(at_once, TEN_YEARS + 1, at_once):
        path = _made(practice, source, at_once, ends_ago=3 + TEN_YEARS - stored)
        cost_by(practice, way, path, metric, stored, handle)
    cost = cost_by(practice, way, _made(practice, source, 2), metric, TEN_YEARS + 1, handle)
    case = f"{source}, a known day and a new one after ten years, by {way}"
    return Figure(case, str(cost), f"under {1000 * A_DAY_SECONDS:.0f} ms", cost.seconds < A_DAY_SECONDS)


def _practice_sheet(members: int) -> Cost:
    with empty_practice() as practice:
        write_sheet(path := practice.folder / "practice.csv", members, 365)
        return cost_by(practice, COMMAND, path, "steps", members * 365, "")


def _made(practice: Practice, source: str, days: int, ends_ago: int = 2) -> Path:
    folder = practice.folder / f"{source} {days} {ends_ago}"
    return next(folder.iterdir()) if folder.exists() else LAYOUTS[source].write(folder, days, ends_ago)


def cost_by(practice: Practice, way: str, path: Path, metric: str, days: int, handle: str) -> Cost:
    """Fails unless that many days then have the metric. An empty handle stands for everyone."""
    (seconds, cpu, found), cost = practice.measure("benchmarks.ways:timed", way, str(path), handle, metric)
    if found != days + (metric == "bedroom_temp_c"):  # readings also reach the night before their first date
        raise RuntimeError(f"After {way} of {path}, {found} days have {metric}, not {days}.")
    return cost._replace(seconds=seconds, cpu_seconds=cpu)


def _new_handle() -> str:
    return uuid4().hex
