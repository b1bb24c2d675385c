"""A data folder, a backup and a download, all made by the first release. `released/make.sh` says how."""

import csv
import io
import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import call_command

from cairn.ops.backup.forgetting import MAYBE_SENT

RELEASED = Path(__file__).with_name("released")
# Django's own records, which `migrate` keeps, and sessions, which a backup leaves out.
BOOKKEEPING = ("sqlite_", "django_", "auth_")
# The ranking cache, as tables and as table.column.
DROPPED = {"coaching_ranking", "coaching_triaged", "accounts_member.changes", "coaching_usefulness.opinions"}
# A migration moves these to have days rebuilt. The days themselves are compared once that is done.
REBUILT = {
    "devices_ledger.events_version",
    "devices_ledger.days_version",
    "devices_day.values",
    "devices_day.sources",
}


def unpack(folder):
    with tarfile.open(RELEASED / "data.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "data"


def columns_in(data_folder):
    """{table: its columns}, of all that must be kept."""
    every = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
    kept, exempt = {}, DROPPED | REBUILT
    with closing(sqlite3.connect(data_folder / "cairn.sqlite3")) as database:
        for table, column in database.execute(every):
            if not table.startswith(BOOKKEEPING) and exempt.isdisjoint({table, f"{table}.{column}"}):
                kept.setdefault(table, []).append(column)
    return kept


def rows_in(data_folder, table, columns):
    names = ", ".join(f"[{column}]" for column in columns)
    with closing(sqlite3.connect(data_folder / "cairn.sqlite3")) as database:
        rows = database.execute(f"SELECT {names} FROM {table} ORDER BY {names}")
        return [dict(zip(columns, map(parsed, row), strict=True)) for row in rows]


def parsed(cell):
    """The same JSON can be spelled in several ways."""
    return json.loads(cell) if isinstance(cell, str) and cell.startswith(("{", "[")) else cell


def cells_of(exported_days):
    rows = csv.DictReader(io.StringIO(exported_days))
    return {
        (row["date"], name, cell) for row in rows for name, cell in row.items() if cell and name != "member"
    }


def lost_from(exported_days):
    """Later code may add to a day, but must keep what the release exported of it."""
    released = cells_of((RELEASED / "days.csv").read_text())
    assert len(released) > 2000
    return released - cells_of(exported_days)


@pytest.mark.parametrize("kept_as", ["data folder", "backup"])
def test_a_released_practice_opens_whole(installation, tmp_path, kept_as):
    before, after = unpack(tmp_path / "released"), installation.folder / "data"
    if kept_as == "backup":
        assert "until the lead confirms" in installation.run("restore", RELEASED / "backup.zip").stdout
        with closing(sqlite3.connect(before / "cairn.sqlite3")) as database, database:
            database.execute(
                "UPDATE coaching_delivery SET state = 'failed', error = ? WHERE state = 'waiting'",
                [MAYBE_SENT],
            )
    else:
        unpack(installation.folder)
        installation.run("migrate")

    tables = columns_in(before)
    assert len(tables) > 60
    for table, columns in tables.items():
        assert rows_in(after, table, columns) == rows_in(before, table, columns), table

    installation.run("shell", "--command", f"import runpy; runpy.run_path({str(RELEASED / 'use.py')!r})")
    assert not lost_from(installation.run("export_data", "days", "--member", "amara-okafor").stdout)


def test_a_released_download_imports_whole(db):
    remarks, days = io.StringIO(), io.StringIO()
    whose = ("--member", "copy", "--create", "--timezone", "Europe/London")
    call_command("import_data", *whose, RELEASED / "download.zip", stdout=io.StringIO(), stderr=remarks)
    assert "Skipped" not in remarks.getvalue() and "Passed over" not in remarks.getvalue()
    call_command("export_data", "days", stdout=days)
    assert not lost_from(days.getvalue())
