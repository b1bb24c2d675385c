import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.core.management import CommandError, CommandParser
from django.db import transaction
from django.template.defaultfilters import pluralize

from accounts.commands import PracticeCommand
from accounts.models import Member
from accounts.refusal import Refused
from accounts.services.members import check_handle, check_timezone
from accounts.services.owners import asking_for_proof, checked_address, name_owner
from devices.models import Import
from devices.own_measures import is_defined, why_closed
from devices.reading.cells import plain
from devices.reading.harvest import harvest
from devices.reading.report import MOST_COLUMNS, Ambiguous, Answers, Report, Unreadable, remarks
from devices.reading.source import Context
from devices.services.days import adopt_choices, ledger_of
from devices.services.imports import begin_import, store
from devices.sources import source_label
from devices.sources.daylio.moods import LEVELS
from devices.sources.spreadsheet.names import meaning, own_named
from devices.sources.spreadsheet.nights import NIGHT_DATES
from devices.sources.spreadsheet.people import tidy_handle
from devices.sources.spreadsheet.same_day import SAME_DAY


class Command(PracticeCommand):
    help = "Read files, folders, zips or gzip of any source, and build the members' days."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
        parser.add_argument(
            "--member", metavar="NAME", help="whose data it is, unless the file has a member column"
        )
        parser.add_argument(
            "--email",
            metavar="ADDRESS",
            help="of the owner of --member: the only address that a lead can invite to this history",
        )
        parser.add_argument("--create", action="store_true", help="add members who do not exist yet")
        parser.add_argument(
            "--timezone", metavar="TZ", help="of new members (default UTC), and to read these files in"
        )
        parser.add_argument(
            "--date-order", choices=["dmy", "mdy", "ymd"], default="", help="for dates that read both ways"
        )
        parser.add_argument(
            "--decimal-mark", choices=[".", ","], default="", help="for numbers that read both ways"
        )
        parser.add_argument(
            "--night-date",
            choices=NIGHT_DATES,
            default="",
            help="whether a table dates a night by its evening or its morning; day-after is morning, "
            "with the row's steps and habits from the day before",
        )
        parser.add_argument(
            "--same-day", choices=SAME_DAY, default="", help="what to make of several rows for one day"
        )
        parser.add_argument("--year", type=int, help="of the latest date, in a file whose dates have none")
        parser.add_argument(
            "--mood",
            metavar="WORD=N",
            action="append",
            default=[],
            help="place one of Daylio's moods on the scale, from 1 (worst) to 5",
        )
        parser.add_argument(
            "--column",
            metavar="HEADER=METRIC",
            action="append",
            default=[],
            help="read a column as this metric",
        )

    def handle(self, *args: Any, paths: list[Path], member: str | None, create: bool, **options: Any) -> None:
        zone = options["timezone"]
        if zone:
            check_timezone(zone)
        if options["email"] is not None and not member:
            raise CommandError("--email needs --member. For many people, give the table an email column.")
        email = None if options["email"] is None else checked_address(options["email"])
        if member and not Member.objects.filter(handle=member).exists():
            member = tidy_handle(member)
        concerned = Member.objects.filter(handle=member) if member else Member.objects.all()
        members = {each.handle: each for each in concerned}
        members = {tidy_handle(handle): each for handle, each in members.items()} | members
        if member and member not in members and not create:
            raise CommandError(f"There is no member {member!r}. Add --create to make one.")

        def named(handle: str) -> Member:
            check_handle(handle)
            return members.get(handle) or Member(handle=handle, name=handle, timezone=zone or "UTC")

        target = named(member) if member else None
        context = Context(
            timezone=target.zone if target and target.pk and not zone else ZoneInfo(zone or "UTC"),
            answers=_answers(options),
            zones={} if zone or target else {handle: each.zone for handle, each in members.items()},
            member=member or "",
        )
        try:
            by_handle = harvest(paths, context)
            if target:
                owners = {"": target}
            elif "" in by_handle:
                raise CommandError("Some of this data names no member. Say whose it is with --member.")
            else:
                owners = {handle: named(handle) for handle in _valid(by_handle, context.report)}
        except Ambiguous as doubt:
            flag = "--" + doubt.question.replace("_", "-")
            choices = " or ".join(f"{flag} {answer} ({words})" for answer, words in doubt.options.items())
            raise CommandError(f"{doubt} Add {choices}.") from None
        except Unreadable as error:
            raise CommandError(error) from None
        finally:
            self._warn(context.report)
        # The report quotes rows, so a member gets it only if nobody else's were read.
        notes = remarks(context.report) if target else {}
        name = ", ".join(path.resolve().name for path in paths)
        owners, refusals = owners if create else self._existing(owners), []
        for handle, owner in owners.items():
            address = email or self._address(owner, context.owners.get(handle, set()))
            try:
                if not address:
                    self._show_the_login(owner)
                with asking_for_proof():
                    batch = _begin(owner, address, name)
            except Refused as refusal:
                refusals.append(f"Nothing was imported for {owner.handle}: {refusal}")
                continue
            adopt_choices(member=owner, choices=context.choices)
            store(batch, by_handle.each(handle), notes, context.spellings)
            self.stdout.write(f"{owner.handle}: {_summary(batch.outcome)}")
            if count := batch.outcome["left_out"]:
                self.stderr.write(
                    f"{owner.handle}: on {count:,} day{pluralize(count)}, a value that cannot be true was "
                    "left out. The day's page says which."
                )
        if len(refusals) == len(owners):
            raise CommandError("\n".join(refusals))
        for reason in refusals:
            self.stderr.write(reason)

    def _address(self, owner: Member, given: set[str]) -> str | None:
        """A doubtful one names no owner, and costs no data."""
        try:
            if len(given) > 1:
                raise Refused(f"The table gives {len(given)} email addresses.")
            return checked_address(min(given)) if given else None
        except Refused as refusal:
            self.stderr.write(f"{owner.handle}: {refusal} Name the owner with set_owner.")
            return None

    def _show_the_login(self, owner: Member) -> None:
        """A lead chose it, and only the importer knows whose the data is. A terminal asks the first time."""
        if not owner.user:
            return
        seen_by = f"{owner.handle}: the data will be seen by {owner.user.described}."
        if not sys.stdin.isatty() or owner.imports.filter(by=None, listed=True).exists():
            self.stderr.write(seen_by)
        elif input(f"{seen_by} Is it theirs? [y/N] ").strip().lower() not in ("y", "yes"):
            raise Refused("You did not confirm whose it is.")

    def _existing(self, owners: dict[str, Member]) -> dict[str, Member]:
        missing = [member.handle for member in owners.values() if not member.pk]
        problem = f"These are not members: {', '.join(missing[:20])}. Add --create to make them."
        if len(missing) == len(owners):
            raise CommandError(problem)
        if missing:
            self.stderr.write(f"Skipped the rows of {len(missing)}. {problem}")
        return {handle: member for handle, member in owners.items() if member.pk}

    def _warn(self, report: Report) -> None:
        for reason, skipped in report.skipped.items():
            self.stderr.write(f"Skipped {skipped.count:,}: {reason}")
            for place in skipped.places:
                self.stderr.write(f"  {place}")
        if report.unknown_columns:
            names = ", ".join(column.name for column in report.unknown_columns[:MOST_COLUMNS])
            if more := len(report.unknown_columns[MOST_COLUMNS:]):
                names += f" and {more:,} more"
            self.stderr.write(
                f"Columns that Cairn does not know: {names}. Map one with --column HEADER=METRIC."
            )
        for note in report.notes:
            self.stderr.write(note)


@transaction.atomic
def _begin(owner: Member, email: str | None, name: str) -> Import:
    if not owner.pk:
        owner.save()
    if email:
        name_owner(member=owner, email=email)
    ledger_of(owner)
    return begin_import(member=owner, name=name)


def _valid(handles: Collection[str], report: Report) -> list[str]:
    """One bad name costs only its own rows."""
    valid = []
    for handle in handles:
        try:
            check_handle(handle)
            valid.append(handle)
        except Refused as refusal:
            report.skip("The rows of a member whose name cannot be used", str(refusal))
    if not valid:
        raise CommandError("No name in the member column can be a member's handle.")
    return valid


def _answers(options: dict[str, Any]) -> Answers:
    columns = dict(pair.rpartition("=")[::2] for pair in options["column"])
    for header, name in columns.items():
        if (own := own_named(name)) and not is_defined(own):
            raise CommandError(why_closed(own))
        if not header or not meaning(name, {}):
            raise CommandError(
                f"--column takes HEADER=METRIC, and {name!r} is not a metric, a tag, member, date or time."
            )
    said = {name: options[name] for name in ("date_order", "decimal_mark", "night_date", "same_day")}
    moods = dict(pair.rpartition("=")[::2] for pair in options["mood"])
    if not all(plain(word) and level in LEVELS for word, level in moods.items()):
        raise CommandError("--mood takes WORD=N, where N is from 1 (worst) to 5.")
    placed = {f"mood {plain(word)}": level for word, level in moods.items()}
    return Answers(columns=columns, by_subject=placed, year=str(options["year"] or ""), **said)


def _summary(outcome: dict[str, Any]) -> str:
    if not outcome["days"]:
        return "stored, but it gives no day a value yet."
    sources = ", ".join(map(source_label, outcome["sources"]))
    span = f"{outcome['first']} to {outcome['last']}"
    news = "" if outcome["new"] else " Nothing was new."
    days, nights = (
        f"{outcome[noun + 's']:,} {noun}{pluralize(outcome[noun + 's'])}" for noun in ("day", "night")
    )
    return f"{days} with {nights}, {span}, from {sources}.{news}"
