"""How fast the big imports are, in how much memory, and whether their days are exact."""

import io
import os
import runpy
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.cost import Cost, cost_of, growth
from benchmarks.figures import Figure, reference
from benchmarks.made_exports.practice_sheet import write_sheet
from benchmarks.practice import empty_practice

MEGABYTES, PEER_SHARE = 300, 0.25
DAYS, SHEET_SECONDS, SHEET_MEGABYTES = 365, 60, 1000
Truth = dict[str, tuple[int, int]]  # each date's steps, and minutes asleep


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export = folder / "export.zip"
        three, figures = _apple(1095, export)
        yield from figures
        yield from _against_peers(three, export, folder)
        ten, figures = _apple(3650, export)
        yield from figures
        times = ten.megabytes / three.megabytes
        yield Figure("Memory at ten years over that at three", f"{times:.2f}", "under 1.5", times < 1.5)
        yield from _spreadsheets(folder)


def _apple(days: int, export: Path) -> tuple[Cost, list[Figure]]:
    truth: Truth = runpy.run_path(str(reference("tools", "apple_export.py")))["write"](days, str(export))
    with empty_practice() as practice:
        cost = practice.cost("import_data", "--create", "--member", "ann", export)
        found = practice.export("days")
    pairs = found.set_index("date")[["steps", "sleep_minutes"]]
    exact = sum(day in pairs.index and tuple(pairs.loc[day]) == values for day, values in truth.items())
    case = f"Apple Health, {days} days"
    return cost, [
        Figure(case, str(cost), f"under {MEGABYTES} MB", cost.megabytes < MEGABYTES),
        Figure(f"{case}, with exact steps and sleep", str(exact), "all", exact == days == len(found)),
    ]


def _against_peers(ours: Cost, export: Path, folder: Path) -> Iterator[Figure]:
    with zipfile.ZipFile(export) as archive:
        xml = archive.extract(archive.namelist()[0], folder)
    peers = {
        "atlas": ["parquet", xml, "-o", str(folder / "atlas.parquet")],
        "healthkit-to-sqlite": [str(export), str(folder / "healthkit.db"), "--silent"],
    }
    case, target = "CPU time as a share of the faster peer's", f"at most {PEER_SHARE}"
    if missing := [name for name in peers if not shutil.which(name)]:
        yield Figure(case, f"not measured: {' and '.join(missing)} not on PATH", target, met=False)
        return
    costs = {name: cost_of([name, *words], os.environ) for name, words in peers.items()}
    yield from (Figure(f"{name}, on the same export", str(cost)) for name, cost in costs.items())
    share = ours.cpu_seconds / min(cost.cpu_seconds for cost in costs.values())
    yield Figure(case, f"{share:.2f}", target, share <= PEER_SHARE)


def _spreadsheets(folder: Path) -> Iterator[Figure]:
    sheets = {members: folder / f"{members}.csv" for members in (1000, 10_000)}
    written = {members: write_sheet(path, members, DAYS) for members, path in sheets.items()}
    for database in ("SQLite", "PostgreSQL"):
        usual, tenfold = (_import_sheet(sheets[n], n, written[n], database) for n in sheets)
        case = f"Spreadsheet of 1,000 members × {DAYS} days × 20 metrics, to {database}"
        yield Figure(case, str(usual), f"under {SHEET_SECONDS} s", usual.seconds < SHEET_SECONDS)
        yield growth(case, usual, tenfold)
        fits = tenfold.megabytes < SHEET_MEGABYTES
        yield Figure("Memory for 10,000", f"{tenfold.megabytes:.0f} MB", f"under {SHEET_MEGABYTES} MB", fits)


def _import_sheet(path: Path, members: int, sample: pd.DataFrame, database: str) -> Cost:
    with empty_practice(on_servers=database == "PostgreSQL") as practice:
        cost = practice.cost("import_data", "--create", path)
        stored = practice.call("benchmarks.ways:days_with", "steps", "")
        exports = (practice.run("export_data", "days", "--member", name) for name in set(sample["member"]))
        same = len(sample.merge(pd.concat(pd.read_csv(io.StringIO(text)) for text in exports)))
    if (stored, same) != (members * DAYS, len(sample)):
        raise RuntimeError(f"{stored} days came in, and {same} of {len(sample)} were exported unchanged.")
    return cost
