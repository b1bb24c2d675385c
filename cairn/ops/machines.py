"""What processes that share no data folder must be told instead. It is checked as each one starts."""

import json
import os
import re
from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured

# The name of each in Django's settings, and the file in the data folder that otherwise holds it.
SECRETS = {"SECRET_KEY": "secret-key", "ENCRYPTION_SECRET": "encryption-key", "PUSH_SECRET": "push-key"}
SHARED = ("DATABASE_URL", "REDIS_URL", *(f"CAIRN_{name}" for name in SECRETS))


def upload_storage() -> dict[str, Any] | None:
    """An entry like those of Django's STORAGES, or None where uploads wait in the data folder."""
    if not (text := os.environ.get("CAIRN_UPLOAD_STORAGE", "")):
        return None
    if missing := [name for name in SHARED if not os.environ.get(name)]:
        raise ImproperlyConfigured(
            "CAIRN_UPLOAD_STORAGE is set, so the processes share no data folder, "
            f"and each needs the same value of: {', '.join(missing)}."
        )
    return storage_entry("CAIRN_UPLOAD_STORAGE", text)


def backups() -> tuple[dict[str, Any] | None, str, int]:
    """Where the nightly backups go, the public key that encrypts them, and how many days' are kept."""
    place, key = os.environ.get("CAIRN_BACKUP_STORAGE", ""), os.environ.get("CAIRN_BACKUP_KEY", "")
    days = os.environ.get("CAIRN_BACKUP_DAYS") or "14"
    if not (days.isdecimal() and int(days)):
        raise ImproperlyConfigured("CAIRN_BACKUP_DAYS must be a whole number, 1 or more.")
    if place and not re.fullmatch("[0-9a-f]{96}", key):
        raise ImproperlyConfigured(
            "CAIRN_BACKUP_STORAGE needs CAIRN_BACKUP_KEY. Unset it, and run `set_up_backups` for both."
        )
    return storage_entry("CAIRN_BACKUP_STORAGE", place) if place else None, key, int(days)


def storage_entry(setting: str, text: str) -> dict[str, Any]:
    if text.startswith("/"):
        options = {"location": text, "file_permissions_mode": 0o600, "directory_permissions_mode": 0o700}
        return {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": options}
    try:
        entry: dict[str, Any] = json.loads(text)
        package = entry["BACKEND"].partition(".")[0]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ImproperlyConfigured(
            f'{setting} must be the full path of a folder, or {{"BACKEND": "…", "OPTIONS": {{…}}}}.'
        ) from None
    if not find_spec(package):
        raise ImproperlyConfigured(f"{setting} needs {package!r}, which is not installed.")
    return entry
