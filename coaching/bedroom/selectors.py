"""What tonight's plan asks of a member's devices."""

from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from accounts.models import Member
from coaching.advice.selectors.plan_preview import planned_bedtime
from coaching.bedroom.models import Appliance, Command, OptIn
from coaching.plan.selectors.tonight import tonight
from devices.connections.sync import still_served
from devices.selectors.schedule import Schedule
from insights.methods.plan.moves import READY_THE_ROOM, WIND_DOWN, Do


class Cue(NamedTuple):
    """The step of the plan that works a device."""

    do: Do
    topic: str
    minutes_before_bed: int


CUES: dict[str, Cue] = {
    Appliance.THERMOSTAT: Cue(Do.SET, "temperature", READY_THE_ROOM),
    Appliance.HUMIDIFIER: Cue(Do.SET, "humidity", READY_THE_ROOM),
    Appliance.LIGHT: Cue(Do.WIND_DOWN, "stress", WIND_DOWN),
    Appliance.SPEAKER: Cue(Do.WIND_DOWN, "stress", WIND_DOWN),
}


class PlannedNight(NamedTuple):
    date: date
    bed: datetime
    wake: datetime

    def due(self, appliance: str) -> datetime:
        """The plan cannot tell this, since a step whose time has passed says "now"."""
        return self.bed - timedelta(minutes=CUES[appliance].minutes_before_bed)


def night_ahead(member: Member, now: datetime) -> PlannedNight:
    schedule = Schedule(member)
    day = schedule.waking_date(now)
    return PlannedNight(day, planned_bedtime(schedule, day), schedule.sleep(day)[1].astimezone(UTC))


def targets_now(member: Member, now: datetime) -> dict[str, float]:
    """By device. Only steps that are shown count, as only they can be skipped."""
    if not still_served(member.connections.all()).exists():
        return {}
    steps = tonight(member, now).plan.steps
    due = {
        (step.move.do, step.advice.topic): step.move.amount
        for step in steps
        if step.move and step.move.at <= now
    }
    # The general advice to wind down has no target, and the light and the speaker need none.
    if member.recommendations.filter(
        pk__in=[step.advice.id for step in steps], guideline="wind_down"
    ).exists():
        due.setdefault((Do.WIND_DOWN, "stress"), 0)
    return {
        appliance: due[cue.do, cue.topic] for appliance, cue in CUES.items() if (cue.do, cue.topic) in due
    }


def is_held(opt_in: OptIn) -> bool:
    """Two members may share a bedroom. The second would put back what the first had set."""
    changed = Command.objects.exclude(stage__in=[Command.Stage.SEND, Command.Stage.OVER])
    return changed.filter(home__address=opt_in.home.address, entity=opt_in.entity).exists()
