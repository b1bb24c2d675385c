from collections.abc import Iterator

from django.db.models import QuerySet

from accounts.endings import LISTERS, Ongoing
from accounts.models import Member, User
from devices.models.sleep_schedules import OPEN, SleepSchedule


def _schedules(members: QuerySet[Member], reader: User | None) -> Iterator[Ongoing]:
    """By member, since a change of times ends nothing."""
    for schedule in SleepSchedule.objects.filter(member__in=members, state__in=OPEN):
        yield Ongoing("sleep schedule", schedule.member_id, "")


LISTERS.append(_schedules)
