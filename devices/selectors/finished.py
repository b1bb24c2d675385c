"""An unfinished day belongs in no finding and no average: this morning's 300 steps are not a day's."""

from datetime import date

from django.utils import timezone

from accounts.models import Member
from devices.clocks import ONE_DAY


def last_finished(member: Member) -> date:
    """A day's counts run until midnight on the member's clock."""
    return timezone.localdate(timezone=member.zone) - ONE_DAY
