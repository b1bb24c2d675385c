"""Fill an empty practice from a backup. Everything is checked first, and the rows go in all or none."""

import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from accounts.models import Hold
from accounts.refusal import Refused
from cairn.ops.backup import FORMAT, MANIFEST, SECRETS_FILE, encryption, tables
from cairn.ops.backup.forgetting import HOLD_WHILE_RESTORING, Restored, find_record, forget_again
from cairn.ops.datafolder import UNFINISHED_RESTORE
from cairn.ops.machines import SECRETS
from devices.reading.scratch import unnamed_folder
from devices.uploads import waiting_files

NEWER = "A newer version of Cairn made this backup. Upgrade Cairn, then restore it."
DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError, OSError)


def restore(path: Path, *, record: Path | None = None, passphrase: Callable[[], str] = str) -> Restored:
    """`record` is a copy of `forgotten.jsonl`. `passphrase` is called only for an encrypted backup."""
    executor, unfinished = MigrationExecutor(connection), settings.DATA_DIR / UNFINISHED_RESTORE
    _require_empty(executor)
    with _opened(path, passphrase) as file:
        try:
            archive = ZipFile(file)
            manifest, secrets = _verified(archive)
            made_at = datetime.fromisoformat(manifest["made_at"])
        except DAMAGE:
            raise Refused(f"{path} is damaged, or is not a Cairn backup. Nothing was restored.") from None
        _require_same_secrets(secrets)
        lines = find_record(backup=path, given=record, secret=secrets["ENCRYPTION_SECRET"])
        targets = _migrate_to(executor, manifest)
        unfinished.touch(mode=0o600)
        try:
            _fill(archive, manifest, targets, secrets)
        except (DataError, IntegrityError) as error:
            unfinished.unlink()
            cause = str(error).partition("\n")[0]  # the rest can quote a member's data
            raise Refused(f"The database refused a row ({cause}). Nothing was restored.") from None
    for name, secret in secrets.items():
        setattr(settings, name, secret)
    call_command("migrate", verbosity=0)
    restored = forget_again(lines, made_at)
    unfinished.unlink()
    return restored


@contextmanager
def _opened(path: Path, passphrase: Callable[[], str]) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        head = file.read(encryption.HEAD_BYTES)
        file.seek(0)
        if not head.startswith(encryption.MAGIC):
            yield file
            return
        with TemporaryFile(dir=unnamed_folder()) as plain:
            encryption.decrypt(file, plain, encryption.key_from(passphrase(), head))
            yield plain


def _require_empty(executor: MigrationExecutor) -> None:
    applied = executor.loader.applied_migrations.keys()
    if not applied <= executor.loader.graph.nodes.keys() or any(
        table._base_manager.exists() for table in tables.tables_after(executor.loader, applied).values()
    ):
        raise Refused("This practice is not empty. Restore into a new data folder, or a new database.")


def _verified(archive: ZipFile) -> tuple[dict[str, Any], dict[str, str]]:
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise Refused(NEWER)
    names = [f"tables/{name}.jsonl" for name in manifest["tables"]]
    names += [f"uploads/{folder}.tar" for folder in manifest["uploads"]]
    plain = all(Path(folder).name == folder and folder.strip(".") for folder in manifest["uploads"])
    if not plain or not set(names) <= set(archive.namelist()) or archive.testzip():
        raise BadZipFile
    secrets = json.loads(archive.read(SECRETS_FILE))
    return manifest, {name: secrets[f"CAIRN_{name}"] for name in SECRETS}


def _require_same_secrets(secrets: dict[str, str]) -> None:
    # With the target in PostgreSQL, the folder may still hold another practice, which needs its own secrets.
    occupied = connection.vendor != "sqlite" and (settings.DATA_DIR / "cairn.sqlite3").stat().st_size
    for name, secret in secrets.items():
        if getattr(settings, name) == secret:
            continue
        if occupied:
            raise Refused("This data folder holds another practice. Restore with a new CAIRN_DATA_DIR.")
        if os.environ.get(f"CAIRN_{name}"):
            raise Refused(
                f"CAIRN_{name} is not the one that this backup needs. "
                f"Unset it, or take its value from {SECRETS_FILE} in the backup, which is a zip."
            )


def _migrate_to(executor: MigrationExecutor, manifest: dict[str, Any]) -> dict[str, tables.ModelClass]:
    """Make the tables as they were then. Later migrations run once the rows are in, as in any upgrade."""
    loader, wanted = executor.loader, {(app, name) for app, name in manifest["migrations"]}
    if not wanted <= loader.graph.nodes.keys():
        raise Refused(NEWER)
    if not loader.applied_migrations.keys() <= wanted:
        raise Refused("This backup is from an older version. Restore it before running `migrate`, not after.")
    targets = tables.tables_after(loader, wanted)
    theirs = {name: described["columns"] for name, described in manifest["tables"].items()}
    if theirs != {name: tables.columns(table) for name, table in targets.items()}:
        raise Refused(
            "This backup's tables are not this version's. Restore it with the version that made it."
        )
    leaves = loader.graph.leaf_nodes()
    plan = [step for step in executor.migration_plan(leaves) if (step[0].app_label, step[0].name) in wanted]
    executor.migrate(leaves, plan=plan)
    return targets


@transaction.atomic
def _fill(
    archive: ZipFile, manifest: dict[str, Any], targets: dict[str, tables.ModelClass], secrets: dict[str, str]
) -> None:
    for name, table in targets.items():  # in any order: foreign keys are checked at the end
        with archive.open(f"tables/{name}.jsonl") as file:
            tables.load(table, file)
        if last := manifest["tables"][name]["last_id"]:
            tables.set_last_id(table, last)
    # If the restore is cut short from here on, a process on another machine must still share nothing.
    if holds := targets.get(Hold._meta.db_table):
        made_at = datetime.fromisoformat(manifest["made_at"])
        holds._base_manager.get_or_create(pk=HOLD_WHILE_RESTORING, defaults={"backup_made_at": made_at})
    connection.check_constraints()
    for folder in manifest["uploads"]:
        with archive.open(f"uploads/{folder}.tar") as file:
            waiting_files.copy_in(folder, file)
    for name, secret in secrets.items():
        if not os.environ.get(f"CAIRN_{name}"):  # then start-up has made its file, for the owner alone
            (settings.DATA_DIR / SECRETS[name]).write_text(secret)
