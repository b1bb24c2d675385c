from django.dispatch import receiver

from accounts.kinds import Kind
from accounts.models import Member
from accounts.selectors import coach_shown
from accounts.services.members import consent_changed
from devices.models.sleep_schedules import SleepSchedule
from devices.selectors.schedule import open_schedule
from devices.services.sleep_schedules import close_schedule


@receiver(consent_changed)
def _end_a_schedule_that_nobody_watches(member: Member, **_: object) -> None:
    if (schedule := open_schedule(member)) and coach_shown(member, Kind.SLEEP) != schedule.coach:
        close_schedule(member, SleepSchedule.State.UNSHARED)
