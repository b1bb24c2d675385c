from datetime import date
from typing import Any

from django.core.management import CommandParser

from accounts.commands import PracticeCommand
from accounts.refusal import Refused
from accounts.selectors import coaches
from accounts.services.members import member_named
from devices.connections.tokens import issue_coach_token, issue_token
from devices.models.connections import Token


class Command(PracticeCommand):
    help = "Print a new API token for a member or a coach, to send as `Authorization: Bearer …`."

    def add_arguments(self, parser: CommandParser) -> None:
        owner = parser.add_mutually_exclusive_group(required=True)
        owner.add_argument("--member", metavar="NAME")
        owner.add_argument("--coach", metavar="EMAIL")
        parser.add_argument("--scope", choices=Token.Scope.values, required=True)
        parser.add_argument(
            "--expires", type=date.fromisoformat, metavar="YYYY-MM-DD", help="the last day on which it works"
        )
        parser.add_argument(
            "--revoke", action="store_true", help="instead, revoke all their tokens of this scope"
        )

    def handle(
        self, *args: Any, member: str, coach: str | None, scope: str, revoke: bool, **options: Any
    ) -> str:
        if coach is None:
            owner = member_named(member)
            if not revoke:
                return issue_token(member=owner, scope=scope, expires_on=options["expires"])
            count, _ = owner.tokens.filter(scope=scope).delete()
        else:
            if not (user := coaches().filter(email=coach.lower()).first()):
                raise Refused(f"No active coach signs in as {coach}.")
            if not revoke:
                return issue_coach_token(coach=user, scope=scope, expires_on=options["expires"])
            count, _ = user.coach_tokens.filter(scope=scope).delete()
        return f"Tokens revoked: {count}"
