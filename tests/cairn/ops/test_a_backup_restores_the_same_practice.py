import json
import shutil
import stat
import zipfile
from contextlib import ExitStack
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

import pytest

from accounts.models import Refit
from accounts.refusal import Refused
from cairn.ops.backup import tables
from cairn.ops.backup.restoring import restore
from cairn.ops.backup.writing import back_up
from insights.models import Prior
from insights.models.routines import RoutineModel
from tests.real_parts import Installation

# Each runs in an installation, and prints what a move must not change.
BEFORE = """
from django.conf import settings
from accounts.models import Member, User
from devices.connections.sealing import seal
from devices.services.uploads import queue_upload
folder = settings.UPLOAD_DIR / "waiting" / "export"
folder.mkdir(parents=True)
(folder / "days.csv").write_text("date,floors\\n2001-02-03,7\\n")
queue_upload(member=Member.objects.first(), by=None, folder="waiting", names=["export/days.csv"])
gone = User.objects.create(email="gone@example.org")
print(seal("a token"), gone.pk)
gone.delete()
from coaching.notices.services.deliveries import send_deliveries
send_deliveries()  # a restore sets aside mail that is waiting
"""
EXPORTS = """
from django.core.management import call_command
for kind in ("days", "insights", "rules"):
    call_command("export_data", kind)
"""
AFTER = """
from django.test import Client
from accounts.models import User
from devices.connections.sealing import unseal
from devices.models import Day
from devices.services.uploads import read_uploads
assert unseal({sealed!r}) == "a token"
assert User.objects.create(email="new@example.org").pk == {gone} + 1
client = Client(headers={{"host": "localhost"}})
client.post("/sign-in/", {{"login": "maya@demo.example", "password": {password!r}}})
assert "data-chart" in client.get("/queue/").text
read_uploads()
assert Day.objects.get(date="2001-02-03").values == {{"floors": 7}}
"""


def shell(installation, script):
    return installation.run("shell", "--no-imports", "--command", script).stdout


def rows(backup):
    """With JSON parsed, since PostgreSQL puts its keys in an order of its own."""

    def cell(value):
        try:
            return json.loads(value)
        except (ValueError, TypeError):
            return value

    with zipfile.ZipFile(backup) as archive:
        names = [name for name in archive.namelist() if name.startswith("tables/")]
        return {name: [list(map(cell, json.loads(row))) for row in archive.open(name)] for name in names}


def test_the_demo_moves_from_sqlite_to_postgres_and_back(installation, demo, postgres_and_redis, tmp_path):
    password = demo.split()[-1]
    sealed, gone = shell(installation, BEFORE).split()
    exports = shell(installation, EXPORTS)
    installation.run("backup", tmp_path / "sqlite.zip")
    assert stat.S_IMODE((tmp_path / "sqlite.zip").stat().st_mode) == 0o600

    with ExitStack() as stack:
        moved, back = Installation(tmp_path, stack), Installation(tmp_path, stack)
    moved.env["CAIRN_DATA_DIR"] = str(tmp_path / "taken")
    (tmp_path / "taken").mkdir(0o700)
    shutil.copy(tmp_path / "data" / "cairn.sqlite3", tmp_path / "taken")  # and it makes secrets of its own
    moved.env |= postgres_and_redis
    assert "another practice" in moved.run("restore", tmp_path / "sqlite.zip", check=False).stderr
    moved.env["CAIRN_DATA_DIR"] = str(tmp_path / "moved")
    back.env["CAIRN_DATA_DIR"] = str(tmp_path / "back")
    record = ("--forgotten", tmp_path / "data" / "forgotten.jsonl")
    moved.run("restore", tmp_path / "sqlite.zip", *record)
    moved.run("backup", tmp_path / "postgres.zip")
    back.run("restore", tmp_path / "postgres.zip", *record)
    assert rows(tmp_path / "postgres.zip") == rows(tmp_path / "sqlite.zip")
    for each in (moved, back):
        assert shell(each, EXPORTS + AFTER.format(sealed=sealed, gone=gone, password=password)) == exports
    assert all(not stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (tmp_path / "back").iterdir())
    assert "not empty" in moved.run("restore", tmp_path / "sqlite.zip", check=False).stderr


MEANWHILE = """
import threading
from pathlib import Path
from accounts.models import Member
from cairn.ops.backup import tables, writing
dump = tables.dump
def dump_after_a_write(table, file):
    writer = threading.Thread(target=Member.objects.create, kwargs={"handle": f"m{id(table)}"})
    writer.start()
    writer.join()
    dump(table, file)
tables.dump = dump_after_a_write
from django.core.management import call_command
call_command("migrate", verbosity=0)
Member.objects.create(handle="first")
writing.back_up(Path("practice.zip"))
print(Member.objects.count())
"""


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_backup_is_of_one_moment_and_holds_up_no_writer(installation, database, request):
    if database == "postgres":
        installation.env |= request.getfixturevalue("postgres_and_redis")
    else:
        request.getfixturevalue("migrated")
    members_by_the_end = int(shell(installation, MEANWHILE))
    saved = rows(installation.folder / "practice.zip")
    assert len(saved["tables/accounts_member.jsonl"]) == 1 and members_by_the_end == 1 + len(saved)


def test_times_bytes_numbers_and_text_come_back_exactly(db):
    moment = datetime(2021, 10, 31, 1, 30, 59, 999_999, UTC)
    data = {"numbers": [0.1 + 0.2, 5e-324, 2**53 + 1], "text": "a\n\u2028'\"\\%s 😴", "nothing": None}
    Refit.objects.create(asked_at=moment)
    Prior.objects.create(data=data)
    RoutineModel.objects.create(weights=bytes(range(256)), members=1, days=1)
    for table in (Refit, Prior, RoutineModel):
        before, file = list(table.objects.values()), BytesIO()
        tables.dump(table, file)
        table.objects.all().delete()
        tables.load(table, BytesIO(file.getvalue()))
        assert list(table.objects.values()) == before
    assert (Refit.objects.get().asked_at, Prior.objects.get().data) == (moment, data)


@pytest.fixture
def backup(transactional_db, tmp_path):
    back_up(tmp_path / "empty.zip")
    return tmp_path / "empty.zip"


def rewritten(backup, leave_out="", **changes):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(backup.with_name("changed.zip"), "w") as new:
        for name in set(old.namelist()) - {leave_out, "manifest.json"}:
            new.writestr(name, old.read(name))
        new.writestr("manifest.json", json.dumps(json.loads(old.read("manifest.json")) | changes))
    return backup.with_name("changed.zip")


def test_a_backup_that_is_damaged_or_newer_is_refused_with_the_cause(backup):
    whole, cut, flipped = backup.read_bytes(), backup.with_name("cut"), backup.with_name("flipped")
    cut.write_bytes(whole[: len(whole) // 2])
    flipped.write_bytes(rewritten(backup).read_bytes().replace(b'"made_at": "2', b'"made_at": "3'))
    for damaged in (cut, flipped, Path(__file__), rewritten(backup, leave_out="tables/devices_day.jsonl")):
        with pytest.raises(Refused, match="damaged"):
            restore(damaged)
    for changes in ({"format": 2}, {"migrations": [["devices", "0999_later"]]}):
        with pytest.raises(Refused, match="newer version"):
            restore(rewritten(backup, **changes))
    with pytest.raises(Refused, match="before running `migrate`"):
        restore(rewritten(backup, migrations=[["accounts", "0001_initial"]]))


def test_a_secret_in_the_environment_must_be_the_backups(backup, settings, monkeypatch):
    settings.ENCRYPTION_SECRET = "another"
    monkeypatch.setenv("CAIRN_ENCRYPTION_SECRET", "another")
    with pytest.raises(Refused, match="CAIRN_ENCRYPTION_SECRET is not the one"):
        restore(backup)


def test_a_backup_replaces_no_file(backup):
    with pytest.raises(Refused, match="already exists"):
        back_up(backup)
    assert list(backup.parent.iterdir()) == [backup]
