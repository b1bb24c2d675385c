"""The stored order of a coach's lists: whose is still good, and whose is owed."""

from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone

from accounts.models import Member
from accounts.selectors import covered
from coaching.models.rankings import Usefulness
from insights.models import Acceptance

VERSION = 1  # raise it when triage or a reason changes, and everyone is ranked afresh

# Of members. A ranking that is merely late still orders them, but never one made for another coach, or from
# data that is no longer shared.
RANKED = Q(ranking__coach=F("coach")) & covered("ranking__kinds", by="consent__kinds")
UNCHANGED = Q(ranking__revision=F("revision"), ranking__changes=F("changes"))


def basis() -> str:
    versions = (model.objects.aggregate(last=Max("pk"))["last"] for model in (Acceptance, Usefulness))
    return " ".join(map(str, (VERSION, *versions)))


def owed_ranking(members: QuerySet[Member]) -> QuerySet[Member]:
    now = timezone.now()
    current = Q(ranking__basis=basis(), ranking__since__lte=now, ranking__until__gt=now)
    return members.filter(Q(ranking=None) | ~(RANKED & UNCHANGED & current))
