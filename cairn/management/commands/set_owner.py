from typing import Any

from django.core.management import CommandParser

from accounts.commands import PracticeCommand
from accounts.services.members import member_named
from accounts.services.owners import asking_for_proof, name_owner


class Command(PracticeCommand):
    help = "Say whose an imported history is. A lead can then invite that address to it, and no other."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("member", metavar="NAME", help="the member's handle")
        parser.add_argument("email", metavar="EMAIL")

    def handle(self, *args: Any, member: str, email: str, **options: Any) -> None:
        with asking_for_proof():
            name_owner(member=member_named(member), email=email, replace=True)
        self.stdout.write(f"{member} is the history of {email}.")
