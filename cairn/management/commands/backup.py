from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from accounts.commands import PracticeCommand
from cairn.ops.backup.writing import back_up


class Command(PracticeCommand):
    help = "Write the whole practice, with its secrets, to a new file. Cairn may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            back_up(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}. It holds health data and secrets, and is not encrypted.")
