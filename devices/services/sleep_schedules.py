from datetime import date

from django.db.models import Q
from django.utils import timezone

from accounts.models import Member
from devices.clocks import ONE_DAY
from devices.models.sleep_schedules import OPEN
from devices.selectors.schedule import waking_date


def close_schedule(member: Member, state: str, *, last: date | None = None) -> bool:
    """No schedule applies after `last`, which is last night unless given. Says whether one was open.

    The caller holds the member.
    """
    last = last or waking_date(member, timezone.now()) - ONE_DAY
    member.sleep_schedules.filter(Q(last=None) | Q(last__gt=last)).update(last=last)
    return bool(member.sleep_schedules.filter(state__in=OPEN).update(state=state))
