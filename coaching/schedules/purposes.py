from datetime import timedelta

from django.dispatch import receiver

from accounts.kinds import Kind
from accounts.models import Member
from accounts.selectors import coach_shown
from accounts.services.members import consent_changed
from coaching.notices.purposes import PURPOSES, Purpose
from devices.models.sleep_schedules import SleepSchedule
from devices.selectors.schedule import open_schedule
from devices.services.sleep_schedules import close_schedule


@receiver(consent_changed)
def _end_a_schedule_that_nobody_watches(member: Member, **_: object) -> None:
    if (schedule := open_schedule(member)) and coach_shown(member, Kind.SLEEP) != schedule.coach:
        close_schedule(member, SleepSchedule.State.UNSHARED)


PURPOSES["sleep_schedule"] = Purpose(
    "Changes that your coach makes to your schedule",
    "Your coach has changed your plan",
    "Open Cairn to see it.",
    keeps=timedelta(days=3),
)
