"""The nightly backup: encrypted, stored, read back and restored on trial. Only then are old ones pruned."""

import os
import re
import subprocess
import sys
from datetime import UTC
from pathlib import Path

from django.conf import settings
from django.core.files.storage import Storage
from django.utils import timezone

from accounts.backup_storage import backup_storage, put
from accounts.forgotten import practice_id, write_record
from accounts.refusal import Refused
from cairn.ops.backup import encryption
from cairn.ops.backup.writing import back_up
from devices.reading.scratch import scratch_folder

TRIAL_SECONDS = 3 * 3600
TRIAL = "from cairn.ops.supervisor import end_with_pipe; from cairn.cli import main; end_with_pipe(0); main()"


def back_up_and_prove() -> str:
    """Returns the backup's name."""
    if not (storage := backup_storage()):
        raise Refused("Backups are not set up.")
    name = f"{_prefix()}{timezone.now().astimezone(UTC):%Y-%m-%d-%H%M%S}.backup"
    write_record()
    with scratch_folder() as folder:
        plain, sealed = folder / "plain.zip", folder / "sealed"
        back_up(plain)
        with plain.open("rb") as source, sealed.open("w+b") as target:
            key = encryption.encrypt(source, target, settings.BACKUP_KEY)
            plain.unlink()
            target.seek(0)
            put(storage, name, target)
        sealed.unlink()
        with storage.open(name) as stored, plain.open("wb") as read_back:
            encryption.decrypt(stored, read_back, key)
        _restore_on_trial(plain, folder / "trial")
    _prune(storage, proved=name)
    return name


def _prefix() -> str:
    return f"cairn-{practice_id()[:6]}-"  # two practices may share a folder


def _restore_on_trial(backup: Path, folder: Path) -> None:
    """With the real command, in a practice that has none of this one's settings."""
    ours = ("CAIRN_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    path = os.pathsep.join(filter(None, [str(settings.BASE_DIR), os.environ.get("PYTHONPATH")]))
    lifeline, held = os.pipe()
    with os.fdopen(lifeline) as stdin, os.fdopen(held, "w"):
        done = subprocess.run(
            [sys.executable, "-P", "-c", TRIAL, "restore", backup],
            env=environment | {"CAIRN_DATA_DIR": str(folder), "PYTHONPATH": path},
            stdin=stdin,
            capture_output=True,
            text=True,
            timeout=TRIAL_SECONDS,
        )
    if done.returncode:
        said = re.search(r"^CommandError: (.*)", done.stderr, re.MULTILINE)  # a traceback could quote data
        raise Refused(
            f"The backup was stored, but its trial restore failed. {said[1] if said else ''}".strip()
        )


def _prune(storage: Storage, proved: str) -> None:
    """Keep the last backup of each of the latest days that have one, and no other file of this practice's."""
    ours = re.compile(rf"{_prefix()}(\d{{4}}-\d\d-\d\d)-\d{{6}}\.backup(\.\w+\.part)?")
    # A later name is of a backup that is under way, or of a clock that was ahead.
    older = [
        found for name in sorted(storage.listdir("")[1]) if name <= proved and (found := ours.fullmatch(name))
    ]
    last_of_day = {found[1]: found[0] for found in older if not found[2]}
    kept = list(last_of_day.values())[-settings.BACKUP_DAYS :]
    for found in older:
        if found[0] not in kept:
            storage.delete(found[0])
