from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.refusal import Refused
from cairn.ops.backup.restoring import restore


class Command(BaseCommand):
    help = "Fill an empty practice from a backup, on SQLite or PostgreSQL. It needs no `migrate` first."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            made_at = restore(file)
        except Refused as refusal:
            raise CommandError(refusal) from None
        except OSError as error:
            raise CommandError(f"Cannot restore {file}: {error.strerror}.") from None
        self.stdout.write(f"Restored the practice as it was at {made_at}.")
