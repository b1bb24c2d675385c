"""Members open an export in a spreadsheet program to look at it, and save it."""

import csv
import re
from datetime import datetime, time

import pytest
from openpyxl import Workbook

from tests.devices.days import days_from
from tests.reference import reference

FOLDERS = (
    "samsung_health/a",
    "zepp/a",
    "zepp/b",
    "autosleep/a",
    "autosleep/b",
    "sleep_as_android/a",
    "daylio/a",
)


def with_semicolons(rows, path):
    """Every row is as wide as the widest, and numbers have a decimal comma."""
    width = max(map(len, rows))
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        for row in rows:
            cells = [re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell) for cell in row]
            csv.writer(file, delimiter=";").writerow(cells + [""] * (width - len(row)))


def typed(cell):
    if re.fullmatch(r"-?\d+(\.\d+)?", cell):
        return float(cell) if "." in cell else int(cell)
    if re.fullmatch(r"\d\d?(:\d\d){1,2}", cell):
        return time(*map(int, cell.split(":")))
    return datetime.fromisoformat(cell) if re.fullmatch(r"\d{4}-\d\d-\d\d( [\d:.]+)?", cell) else cell or None


def as_a_workbook(rows, path):
    book = Workbook()
    for row in rows:
        book.active.append(list(map(typed, row)))
    book.save(path.with_suffix(".xlsx"))


@pytest.mark.parametrize("save", [with_semicolons, as_a_workbook])
@pytest.mark.parametrize("folder", FOLDERS)
def test_it_gives_the_same_days(tmp_path, folder, save):
    original = reference("more_exports", folder)
    for path in original.rglob("*.csv"):
        with path.open(newline="", encoding="utf-8-sig") as file:
            save(list(csv.reader(file)), tmp_path / path.name)
    assert days_from(tmp_path) == days_from(original)
