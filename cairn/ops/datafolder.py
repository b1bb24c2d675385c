"""The folder that holds a practice's database, secrets, uploads and mail."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def prepare(folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("uploads", "broker", "mail"):
        (folder / name).mkdir(mode=0o700, exist_ok=True)
    # SQLite would create it readable by all, in a folder that may have been made by someone else.
    with suppress(FileExistsError):
        (folder / "cairn.sqlite3").touch(mode=0o600, exist_ok=False)
    return folder


def secret(path: Path) -> str:
    """Read a secret, making it on first use. Processes that start together all get the same one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()
