import json
import os
import sys
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from cairn.ops.backup.encryption import public_key_for
from cairn.ops.backup.passphrase import ask_passphrase
from cairn.ops.machines import storage_entry

SHORTEST = 12


class Command(BaseCommand):
    help = "Choose where the nightly backups go, and their passphrase, which the server does not keep."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("place", metavar="FOLDER", help="or a storage, as JSON")

    def handle(self, *args: Any, place: str, **options: Any) -> None:
        if place.startswith("{"):
            place = json.dumps(storage_entry("The storage", place))
        else:
            place = str(Path(place).expanduser().resolve())
            if not (Path(place).is_dir() and os.access(place, os.W_OK)):
                raise CommandError(f"{place} is not a folder that Cairn can write to. Make it first.")
            if Path(place).is_relative_to(settings.DATA_DIR):
                raise CommandError("Backups in the data folder would be lost with it. Choose another disk.")
        passphrase = ask_passphrase()
        if len(passphrase) < SHORTEST:
            raise CommandError(f"Use at least {SHORTEST} characters. Five unrelated words are good.")
        if sys.stdin.isatty() and ask_passphrase("Again: ") != passphrase:
            raise CommandError("The two differ. Nothing was changed.")
        chosen = {"CAIRN_BACKUP_STORAGE": place, "CAIRN_BACKUP_KEY": public_key_for(passphrase)}
        file, draft = settings.DATA_DIR / "settings.env", settings.DATA_DIR / "settings.env.part"
        before = file.read_text().splitlines() if file.exists() else []
        lines = [line for line in before if line.removeprefix("export ").partition("=")[0] not in chosen]
        draft.touch(mode=0o600)
        draft.write_text("\n".join([*lines, *(f"{name}='{value}'" for name, value in chosen.items()), ""]))
        draft.replace(file)
        self.stdout.write(
            f"Saved in {file}. Start Cairn again, then press Test under Practice.\n"
            "Keep the passphrase somewhere other than this server. Without it, no backup opens."
        )
