import csv
import io
import sys
from typing import Any

from django.core.management import CommandParser

from accounts.commands import PracticeCommand
from accounts.models import Member
from accounts.services.members import member_named
from cairn import exports

TABLES = {"days": exports.days, "insights": exports.insights, "rules": exports.rules, "weeks": exports.weeks}


class Command(PracticeCommand):
    help = "Print days, insights, rules or weekly reviews as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("table", choices=TABLES)
        parser.add_argument("--member", metavar="NAME")

    def handle(self, *args: Any, table: str, member: str | None, **options: Any) -> None:
        members = Member.objects.order_by("handle")
        if member:
            members = members.filter(pk=member_named(member).pk)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        csv.writer(self.stdout, lineterminator="\n").writerows(TABLES[table](members))
