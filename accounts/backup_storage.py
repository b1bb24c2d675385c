"""Where the nightly backups go, with a copy of the record of what was forgotten."""

import os
import shutil
import uuid
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage, storages


def backup_storage() -> Storage | None:
    return storages.create_storage(settings.BACKUP_STORAGE) if settings.BACKUP_STORAGE else None


def put(storage: Storage, name: str, content: IO[bytes]) -> None:
    """A file in a folder has its name only once it is whole. No folder is made: its disk may be away."""
    if not isinstance(storage, FileSystemStorage):
        if storage.get_available_name(name) != name:  # most overwrite, and so are never without the file
            storage.delete(name)
        storage.save(name, File(content))
        return
    draft = Path(storage.path(f"{name}.{uuid.uuid4().hex[:8]}.part"))
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(storage.path(name))
    finally:
        draft.unlink(missing_ok=True)
