import os
from concurrent.futures import BrokenExecutor
from typing import Any

from django.core.management import CommandError, CommandParser

from accounts.commands import PracticeCommand
from accounts.models import Member
from accounts.services.members import member_named
from coaching.weeks.services import draft_latest_weeks
from insights.models import Finding
from insights.services.mining import mine_member, mine_practice
from insights.services.routines import train_routines


class Command(PracticeCommand):
    help = "Run the nightly job now, and draft weekly reviews. For one member, it reuses the last prior."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--member", metavar="NAME")
        parser.add_argument(
            "--processes",
            type=int,
            default=min(os.cpu_count() or 1, 4),
            help="at most; by default one a core, up to 4",
        )

    def handle(self, *args: Any, member: str | None, processes: int, **options: Any) -> None:
        members = Member.objects.all()
        if member:
            mine_member(member_named(member))
            members = members.filter(handle=member)
        else:
            _mine_everyone(processes)
        draft_latest_weeks(members)
        standing = Finding.objects.filter(member__in=members, standing=True)
        insights, rules = (standing.filter(type=type).count() for type in Finding.Type)
        self.stdout.write(f"Members: {members.count():,}. Insights: {insights:,}. Rules: {rules:,}.")


def _mine_everyone(processes: int) -> None:
    train_routines()
    try:
        failed = mine_practice(processes).failed
    except BrokenExecutor:
        raise CommandError(
            "A mining process was killed, perhaps for lack of memory. What was mined is kept: "
            "run this again with fewer --processes."
        ) from None
    if failed:
        raise CommandError(f"Mining failed for {', '.join(failed)}. Everyone else was mined.")
