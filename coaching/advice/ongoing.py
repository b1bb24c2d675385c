from collections.abc import Iterator

from django.db.models import QuerySet

from accounts.endings import LISTERS, Ongoing
from accounts.models import Member, User
from coaching.advice.models import Recommendation
from coaching.advice.selectors.sent import in_force
from coaching.advice.selectors.state import still_open


def _advice(members: QuerySet[Member], reader: User | None) -> Iterator[Ongoing]:
    readable = in_force(reader).filter(member__in=members) if reader else ()
    words = {each.pk: f"The recommendation “{each.title}”: {each.action}" for each in readable}
    for pk in still_open(Recommendation.objects.filter(member__in=members)).values_list("pk", flat=True):
        yield Ongoing("recommendation", pk, words.get(pk, ""))


LISTERS.append(_advice)
