from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils import timezone

from accounts.endings import LISTERS, Ongoing
from accounts.models import Member, User
from coaching.advice.models import Recommendation
from coaching.advice.selectors.state import still_open
from coaching.trials.models import LIVE, Experiment
from coaching.trials.selectors.current import experiments_for, follow_ups_for, is_permitted


def _experiments(members: QuerySet[Member], reader: User | None) -> Iterator[Ongoing]:
    live = Experiment.objects.filter(member__in=members, state__in=LIVE).select_related("member")
    for each in filter(is_permitted, live):
        readable = reader and experiments_for(reader).filter(pk=each.pk).exists()
        yield Ongoing("experiment", each.pk, _words(each) if readable else "")


def _words(experiment: Experiment) -> str:
    name = f"The experiment “{experiment.title}”"
    if not experiment.start:
        return f"{name}, which you have proposed."
    day = (timezone.localdate(timezone=experiment.member.zone) - experiment.start).days + 1
    day = min(max(day, 0), experiment.days)
    return f"{name}, on day {day} of {experiment.days}. It cannot be started again, and gives no verdict."


def _follow_ups(members: QuerySet[Member], reader: User | None) -> Iterator[Ongoing]:
    waiting = Recommendation.objects.filter(member__in=members, followed__follow_up__verdict="")
    readable = waiting.filter(followed__follow_up__in=follow_ups_for(reader)) if reader else ()
    words = {each.pk: f"The follow-up of “{each.title}”, which has no verdict yet." for each in readable}
    for pk in still_open(waiting).values_list("pk", flat=True):
        yield Ongoing("follow-up", pk, words.get(pk, ""))


LISTERS.extend([_experiments, _follow_ups])
