"""The folder that holds a practice's database, secrets, uploads and mail."""

import fcntl
import os
import secrets
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

UNFINISHED_RESTORE = "restoring"  # a file, there until erasures and withdrawals have been applied


def prepare(folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    _refuse_root(folder / "cairn.sqlite3")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("uploads", "broker", "mail", "scratch", "signs"):
        (folder / name).mkdir(mode=0o700, exist_ok=True)
    # SQLite would create it readable by all, in a folder that may have been made by someone else.
    with suppress(FileExistsError):
        (folder / "cairn.sqlite3").touch(mode=0o600, exist_ok=False)
    return folder


def _refuse_root(file: Path) -> None:
    """Cairn could not read what root wrote, such as `settings.env` or `forgotten.jsonl`."""
    if os.geteuid() == 0 and file.exists() and (uid := file.stat().st_uid):
        owner = f"'#{uid}'"
        with suppress(KeyError):
            owner = file.owner()
        raise ImproperlyConfigured(f"{file.parent} is not root's. Begin the command with: sudo -u {owner}")


def lock(folder: Path) -> bool:
    """Hold the folder until this process and all its children have ended. False if another does."""
    held = os.open(folder / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    for _ in range(20):  # the children of one that was just killed need a moment
        with suppress(BlockingIOError):
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        time.sleep(0.1)
    return False


def secret(path: Path) -> str:
    """Read a secret, making it on first use. Processes that start together all get the same one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()
