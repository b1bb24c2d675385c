"""Copy a running practice as it was at one moment, without making it wait."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from accounts.forgotten import write_record
from accounts.refusal import Refused
from cairn.ops.backup import FORMAT, MANIFEST, SECRETS_FILE, tables
from cairn.ops.machines import SECRETS
from devices.models import Import
from devices.reading.scratch import scratch_folder
from devices.services.uploads import UNFINISHED
from devices.uploads import waiting_files

TRIES = 5


def back_up(path: Path) -> None:
    """The file is its owner's alone, and has its name only once it is whole."""
    if path.exists():
        raise Refused(f"{path} already exists. A backup never replaces a file.")
    with suppress(Exception):  # a full disk or a storage that is away is no reason to refuse a backup
        write_record()  # so that the record reaches back to every backup
    for tries_left in reversed(range(TRIES)):
        with scratch_folder(within=path.parent) as drafts:
            draft = drafts / "draft"
            draft.touch(mode=0o600)
            # A worker that finishes an upload deletes files that this moment still needs. Take a later one.
            with suppress(FileNotFoundError), draft.open("wb") as file:
                with ZipFile(file, "w") as archive, _one_moment():
                    _write(archive, skip_missing=not tries_left)
                file.flush()
                os.fsync(file.fileno())
                draft.rename(path)
                return
    raise Refused("Uploads kept finishing while they were copied. Try again in a minute.")


@contextmanager
def _one_moment() -> Iterator[None]:
    # Not `atomic`, which on SQLite takes the write lock. Both databases let others write beside a reader.
    begin = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(archive: ZipFile, skip_missing: bool) -> None:
    loader = MigrationLoader(connection)
    migrations = sorted(loader.applied_migrations)
    if not set(migrations) <= loader.graph.nodes.keys():
        raise Refused("A newer version of Cairn has used this database. Back it up with that version.")
    waiting = Import.objects.filter(state__in=UNFINISHED).exclude(folder="")
    folders = list(waiting.values_list("folder", flat=True))
    if skip_missing:  # files that are lost for good must not stop every backup
        folders = list(filter(waiting_files.exist, folders))
    for folder in folders:
        with _entry(archive, f"uploads/{folder}.tar") as file:
            waiting_files.copy_out(folder, file)
    described = {}
    for name, table in tables.tables_after(loader, migrations).items():
        with _entry(archive, f"tables/{name}.jsonl") as file:
            tables.dump(table, file)
        described[name] = {"columns": tables.columns(table), "last_id": tables.last_id(table)}
    secrets = {f"CAIRN_{name}": getattr(settings, name) for name in SECRETS}
    manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "migrations": migrations,
        "tables": described,
        "uploads": folders,
    }
    for name, content in ((SECRETS_FILE, secrets), (MANIFEST, manifest)):
        with _entry(archive, name) as file:
            file.write(json.dumps(content, indent=1).encode())


def _entry(archive: ZipFile, name: str) -> IO[bytes]:
    entry = ZipInfo(name, time.localtime()[:6])  # unpacked, it is private too: that is zipfile's default
    entry.compress_type = ZIP_DEFLATED
    return archive.open(entry, "w", force_zip64=True)
