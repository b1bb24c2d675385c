"""A coach's members in the stored order, however many there are."""

from typing import NamedTuple

from django.db.models import Case as Either
from django.db.models import Count, Q, QuerySet, TextField, Value, When

from accounts.models import Member, User
from accounts.selectors import coached_by, of_coach
from coaching.models.caseload import Case
from coaching.selectors.rankings import RANKED


class Headcount(NamedTuple):
    members: int
    pressing: int


def most_pressing_first(coach: User) -> QuerySet[Member]:
    urgency = Either(When(RANKED, then="ranking__urgency"), default=Value(""), output_field=TextField())
    return coached_by(coach).order_by(urgency.desc(), "name", "pk")


def headcount(coach: User) -> Headcount:
    pressing = Count("pk", filter=RANKED & Q(ranking__pressing=True))
    return Headcount(**coached_by(coach).aggregate(members=Count("pk"), pressing=pressing))


def groups_of(coach: User) -> list[str]:
    cases = of_coach(coach, Case.objects.filter(coach=coach)).exclude(group="")
    return sorted(cases.values_list("group", flat=True).distinct())
