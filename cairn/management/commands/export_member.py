from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from accounts.commands import PracticeCommand
from accounts.services.members import member_named
from cairn.privacy.download import zipped
from cairn.privacy.whole_record import record_files
from devices.reading.scratch import scratch_folder


class Command(PracticeCommand):
    help = "Write all that is held about a member to a new zip, for a formal request."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("handle", metavar="NAME")
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, handle: str, file: Path, **options: Any) -> None:
        member = member_named(handle)
        if file.exists():
            raise CommandError(f"{file} already exists.")
        try:
            with scratch_folder(within=file.parent) as folder:
                (draft := folder / "draft").touch(mode=0o600)
                with draft.open("wb") as written:
                    written.writelines(zipped(member, also=record_files(member)))
                draft.rename(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}. It holds findings that no coach has approved, and coaches' notes.")
