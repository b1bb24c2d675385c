"""Files that are needed only for a while. They hold health data, so none may outlive its process for long.

Each folder is locked while it is in use. One that is not locked was left by a process that was killed.
"""

import fcntl
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_root: Path | None = None  # until the settings name one, as for a reader that is used alone


def keep_scratch_in(folder: Path) -> None:
    global _root
    _root = folder


@contextmanager
def scratch_folder(within: Path | None = None) -> Iterator[Path]:
    """`within` is for one that must be on another disk. A link then leads the sweep to it."""
    root = _root or Path(tempfile.gettempdir())
    entry = root / f".cairn-scratch-{uuid.uuid4().hex}"
    folder = within.resolve() / entry.name if within else entry
    with _locked(root, fcntl.LOCK_SH):  # no sweep may see it before it is held
        if folder != entry:
            with suppress(OSError):  # a full data folder is no reason to refuse a backup
                entry.symlink_to(folder)
        folder.mkdir(mode=0o700)
        held = os.open(folder, os.O_RDONLY)
        with suppress(OSError):  # some network disks have no locks
            fcntl.flock(held, fcntl.LOCK_SH)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _delete(entry)
        os.close(held)


def unnamed_folder() -> str | None:
    """Where a file with no name goes. The system's temporary folder may be memory."""
    return str(_root) if _root else None


def clear_abandoned_scratch() -> None:
    if not _root:
        return
    with _locked(_root, fcntl.LOCK_EX):
        for entry in _root.glob(".cairn-scratch-*"):
            try:
                with _locked(entry, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    _delete(entry)
            except FileNotFoundError:
                _delete(entry)
            except OSError:
                continue  # in use


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    held = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(held, how)
        yield
    finally:
        os.close(held)


def _delete(entry: Path) -> None:
    shutil.rmtree(entry.resolve(), ignore_errors=True)
    if entry.is_symlink():
        entry.unlink(missing_ok=True)
