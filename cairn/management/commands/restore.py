from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.refusal import Refused
from accounts.selectors import leads
from cairn.ops.backup.passphrase import ask_passphrase
from cairn.ops.backup.restoring import restore


class Command(BaseCommand):
    help = "Fill an empty practice from a backup, on SQLite or PostgreSQL. It needs no `migrate` first."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--forgotten",
            type=Path,
            metavar="FILE",
            help="the latest forgotten.jsonl, if it is somewhere else",
        )

    def handle(self, *args: Any, file: Path, forgotten: Path | None, **options: Any) -> None:
        try:
            done = restore(file, record=forgotten, passphrase=ask_passphrase)
        except Refused as refusal:
            raise CommandError(refusal) from None
        except OSError as error:
            raise CommandError(f"Cannot restore {error.filename or file}: {error.strerror}.") from None
        self.stdout.write(f"Restored the practice as it was at {done.made_at.isoformat()}.")
        if done.erased or done.withdrawn or done.revoked or not done.held:
            self.stdout.write(
                f"Applied the record. Members erased: {done.erased}. Consent withdrawn: {done.withdrawn}. "
                f"Tokens, passwords, roles and the like ended: {done.revoked}."
            )
        for name in done.without_address:
            self.stdout.write(
                f"{name} has a new address since, and gets no email until they sign in with it."
            )
        if not leads().exists():
            self.stdout.write("The practice has no lead. `serve` prints a link that makes one.")
        if done.held:
            self.stdout.write(
                "No forgotten.jsonl covers the time since: "
                "erasures, withdrawals and revocations may be undone. "
                "Nothing is shared or sent until the lead confirms, under Practice. "
                "If you have that file, restore afresh with --forgotten FILE."
            )
