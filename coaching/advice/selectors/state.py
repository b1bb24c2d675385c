"""The one state of a recommendation. It is worked out from what happened, so it is never behind."""

from collections.abc import Collection, Iterable
from datetime import date
from functools import reduce
from operator import or_

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.utils import timezone

from accounts.models import Member
from coaching.advice.models import ADDS_TIME_IN_BED, Recommendation, State
from devices.clocks import ONE_DAY
from devices.models.sleep_schedules import OPEN
from devices.own_measures import OWN_PREFIX
from devices.selectors.schedule import open_schedule, waking_date
from insights.catalogue.entries import OWN_TAGS
from insights.catalogue.experiments import same_habit
from insights.catalogue.topics import SET_BY_A_SCHEDULE, TOPICS
from insights.methods.trials.effect import Verdict
from insights.selectors import switched_off


def still_open(advice: QuerySet[Recommendation]) -> QuerySet[Recommendation]:
    """Scheduled, active or resting."""
    return advice.exclude(reduce(or_, _closed().values()))


def against_a_schedule() -> Q:
    """Advice on when to be in bed, or for how long."""
    habits = [name for key in SET_BY_A_SCHEDULE for name in TOPICS[key].metrics]
    return Q(topic__in=SET_BY_A_SCHEDULE) | Q(habit__in=habits)


def resting_on(member: Member, day: date) -> Q:
    """All advice rests in a pause, and some while an experiment or a sleep schedule has its habit."""
    if member.pauses.filter(Q(last=None) | Q(last__gte=day), first__lte=day).exists():
        return Q(member=member)
    resting = against_a_schedule() if open_schedule(member) else Q(pk__in=())
    if tested := member.experiments.filter(state="running", start__lte=day, end__gte=day).first():
        resting |= Q(topic__in=same_habit(tested.topic)) | Q(lever=tested.lever_key)
    return Q(member=member) & resting


def with_state(advice: Iterable[Recommendation]) -> list[Recommendation]:
    """The same objects, each with its `state`."""
    if not (advice := list(advice)):
        return []
    rows = Recommendation.objects.filter(pk__in=[each.pk for each in advice])
    states = dict(rows.values_list("pk", state_column({each.member_id for each in advice})))
    for each in advice:
        each.state = State(states.get(each.pk, State.WITHDRAWN))
    return advice


def state_column(member_ids: Collection[int]) -> Case:
    """For a query of these members' advice: the first state that holds."""
    scheduled = Q(released_at__gt=timezone.now())
    tests = _closed() | {State.SCHEDULED: scheduled, State.RESTING: _resting_now(member_ids)}
    return Case(
        *(When(test, then=Value(state.value)) for state, test in tests.items()),
        default=Value(State.ACTIVE.value),
    )


def state_of(recommendation: Recommendation) -> State:
    return with_state([recommendation])[0].state


def _closed() -> dict[State, Q]:
    """The first that holds is the state."""
    off, every = switched_off(), Recommendation.objects.values("pk")
    tag_is_advised = every.filter(
        member__tag_levers__tag=F("lever"), member__tag_levers__healthy=F("direction")
    )
    made_things_worse = every.filter(
        member__experiments__lever_key=F("lever"),
        member__experiments__verdict=Verdict.WORSE,
        member__experiments__shared_at__gt=F("released_at"),
    )
    return {
        State.WITHDRAWN: Q(withdrawn_at__isnull=False),
        State.REPLACED: Q(replaced_by__isnull=False) | Q(pk__in=every.filter(followed__decision="changed")),
        State.RETIRED: Q(pk__in=every.filter(followed__decision="retired")),
        State.DISPROVED: Q(pk__in=made_things_worse),
        State.SWITCHED_OFF: Q(entry__in=off)
        | Q(family__in=off)
        | Q(lever__startswith=OWN_PREFIX, lever__in=off)
        | (Q(entry=OWN_TAGS) & ~Q(lever="") & ~Q(pk__in=tag_is_advised)),
        State.UNSUITED: Q(member__no_more_time_in_bed=True)  # first, so that few queries need the rest
        & Q(pk__in=every.filter(ADDS_TIME_IN_BED, member__no_more_time_in_bed=True)),
        State.DECLINED: Q(response=Recommendation.Response.DECLINED),
    }


def _resting_now(member_ids: Collection[int]) -> Q:
    """Only the few members who may be resting are asked what day it is for them."""
    lately = timezone.localdate() - 2 * ONE_DAY
    paused = Q(pauses__isnull=False, pauses__last=None) | Q(pauses__last__gte=lately)
    members = Member.objects.filter(pk__in=member_ids)
    few = members.filter(
        paused | Q(experiments__state="running") | Q(sleep_schedules__state__in=OPEN)
    ).distinct()
    return reduce(or_, (resting_on(each, waking_date(each, timezone.now())) for each in few), Q(pk__in=()))
