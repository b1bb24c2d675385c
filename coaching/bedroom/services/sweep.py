"""The sweep that makes a bedroom follow the plan."""

from django.utils import timezone

from accounts.sweeps import sweep
from coaching.bedroom.models import Command
from coaching.bedroom.selectors import night_ahead, targets_now
from coaching.bedroom.services.commands import advance
from devices.connections.sync import TURN_SECONDS
from devices.models.home import Home

_OWED = Command.objects.filter(stage__in=set(Command.Stage) - {Command.Stage.OVER})


def run_bedrooms() -> None:
    homes = Home.objects.filter(opt_ins__isnull=False).distinct()
    sweep(homes.select_related("member").prefetch_related("opt_ins"), _note_what_is_due)
    sweep(Command.claim_each(_OWED.select_related("member")), advance, seconds=TURN_SECONDS)


def _note_what_is_due(home: Home) -> None:
    """A night has at most one row for each device, however many workers get here."""
    member, now = home.member, timezone.now()
    night = night_ahead(member, now)
    due = [each for each in home.opt_ins.all() if night.due(each.appliance) <= now < night.bed]
    if not due:
        return
    # Until last night's command is undone, its value would be taken for the member's own.
    taken = _OWED.filter(member=member) | member.commands.filter(date=night.date)
    free = {each.appliance for each in due} - set(taken.values_list("appliance", flat=True))
    asked = free & targets_now(member, now).keys() if free else set()
    commands = (
        Command(
            member=member,
            home=home,
            date=night.date,
            appliance=each.appliance,
            entity=each.entity,
            name=each.name,
            due_at=night.due(each.appliance),
            undo_at=night.wake,
        )
        for each in due
        if each.appliance in asked
    )
    Command.objects.bulk_create(commands, ignore_conflicts=True)
