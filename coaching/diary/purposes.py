from datetime import timedelta

from django.utils.dateparse import parse_date

from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose


def _is_not_done(notice: Notice) -> bool:
    return bool(notice.member and not notice.member.check_ins.filter(date=parse_date(notice.key)).exists())


PURPOSES["check_in"] = Purpose(
    "Check-in reminders",
    "Time to check in",
    "It takes a few taps.",
    keeps=timedelta(hours=3),
    still_holds=_is_not_done,
)
