"""What a coach must have read before a schedule starts. Cairn proposes no times of its own."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from statistics import fmean

from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member
from accounts.refusal import Refused
from coaching.intake.models import Intake
from devices.models.sleep_schedules import SleepSchedule
from devices.selectors import days_between, units_of

LATELY = timedelta(days=14)
FEWEST_NIGHTS = 3  # with fewer, Cairn cannot tell whether a schedule is a cut


@dataclass(frozen=True)
class Cautions:
    about_them: list[str]
    token: str  # changes with what there is to read, so a stale page confirms nothing new


class Unconfirmed(Refused):
    def __init__(self, cautions: Cautions) -> None:
        super().__init__("Read whom less time in bed can harm, and confirm.")
        self.cautions = cautions


def cautions_before(member: Member, minutes: int) -> Cautions | None:
    """None where the schedule takes no time in bed away, and no drowsy driving is known of."""
    latest, units = member.sleep_schedules.last(), units_of(member)
    running = latest if latest and latest.state == SleepSchedule.State.RUNNING else None
    intake = Intake.objects.filter(member=member).first() or Intake()
    in_bed, asleep = _lately(member)
    before = running.minutes if running else in_bed
    lines = []
    if latest and latest.drowsy_at:
        day = latest.drowsy_at.astimezone(member.zone)
        lines.append(f"{member.name} reported drowsy driving on {day.day} {day:%B}.")
    if before is None:
        lines.append("Too few of their recent nights have a time in bed, so this may be a cut.")
    elif minutes < before:
        was, will_be = (units.amount("in_bed_minutes", each) for each in (before, minutes))
        lines.append(f"This cuts their time in bed from {was} to {will_be}.")
    if not lines and (running or not intake.dozes_driving):
        return None
    if asleep and minutes < asleep:
        lines.append(f"That is less than the {units.amount('sleep_minutes', asleep)} that they sleep now.")
    lines += [f"In their intake they report {sign}." for sign in intake.warning_signs]
    if intake.pregnant:
        lines.append("They say that they are pregnant.")
    if intake.work in (Intake.Work.NIGHTS, Intake.Work.SHIFTS):
        lines.append("They work nights or shifts.")
    read = repr((lines, minutes, latest and latest.drowsy_at))
    return Cautions(lines, hashlib.blake2b(read.encode(), digest_size=8).hexdigest())


def _lately(member: Member) -> tuple[int | None, int | None]:
    """Their mean minutes in bed, and asleep."""
    today = timezone.localdate(timezone=member.zone)
    nights = [row.values for row in days_between(member, today - LATELY, today, Kind.SLEEP)]

    def mean(name: str) -> int | None:
        known = [night[name] for night in nights if name in night]
        return round(fmean(known)) if len(known) >= FEWEST_NIGHTS else None

    return mean("in_bed_minutes"), mean("sleep_minutes")
