from django.db.models import QuerySet

from accounts.models import Member
from coaching.advice.gate import open_advice, unread_advice
from coaching.notices.models import Notice
from coaching.notices.purposes import PURPOSES, Purpose


def _is_open(notice: Notice) -> bool:
    return bool(notice.member and open_advice(notice.member).filter(notices=notice).exists())


def _unopened(member: Member) -> QuerySet[Notice]:
    return member.notices.filter(purpose="recommendation", recommendation__in=unread_advice(member))


PURPOSES["recommendation"] = Purpose(
    "Recommendations",
    "Your coach has a recommendation for you",
    "Open Cairn to read it.",
    still_holds=_is_open,
    unopened=_unopened,
)
