from datetime import timedelta

from django.utils.dateparse import parse_date

from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose


def _is_not_done(notice: Notice) -> bool:
    member, day = notice.member, parse_date(notice.key)
    return not (member and day and member.check_ins.filter(date=day).exists())


PURPOSES["check_in"] = Purpose(
    "Check-in reminders",
    "Time to check in",
    "It takes a few taps.",
    keeps=timedelta(hours=3),
    still_holds=_is_not_done,
)
