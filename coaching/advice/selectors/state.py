"""The one state of a recommendation. It is worked out from what happened, so it is never behind."""

from collections.abc import Collection, Iterable
from datetime import date
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import (
    BooleanField,
    Case,
    Exists,
    ExpressionWrapper,
    F,
    OuterRef,
    Q,
    QuerySet,
    Value,
    When,
)
from django.utils import timezone

from accounts.models import Member
from accounts.reads import now, read_ahead, read_standing, remembered
from coaching.advice.models import ADDS_TIME_IN_BED, Recommendation, State
from devices.clocks import ONE_DAY
from devices.models.sleep_schedules import OPEN
from devices.own_measures import OWN_PREFIX
from devices.selectors.schedule import open_schedule, paused_spans, schedules_of, shifts_of, waking_date
from insights.catalogue.entries import OWN_TAGS
from insights.catalogue.topics import SET_BY_A_SCHEDULE, TOPICS
from insights.methods.trials.effect import Verdict
from insights.models import Mined
from insights.selectors import switched_off


def still_open(advice: QuerySet[Recommendation]) -> QuerySet[Recommendation]:
    """Scheduled, active or resting."""
    return advice.exclude(reduce(or_, _closed().values()))


def against_a_schedule() -> Q:
    """Advice on when to be in bed, or for how long."""
    habits = [name for key in SET_BY_A_SCHEDULE for name in TOPICS[key].metrics]
    return Q(topic__in=SET_BY_A_SCHEDULE) | Q(habit__in=habits)


@remembered
def resting_on(member: Member, day: date) -> set[int]:
    """Ids. All advice rests in a pause, and some while an experiment or a sleep schedule has its habit."""
    paused = any(first <= day <= (last or date.max) for first, last in paused_spans(member))
    scheduled = open_schedule(member) is not None
    tested = next((each for each in _running(member) if each.start <= day <= each.end), None)
    return {
        pk
        for pk, topic, lever, on_bedtime, _ in _advice_of(member)
        if paused or (scheduled and on_bedtime) or (tested and tested.sets_aside(topic, lever))
    }


@read_standing
def _running(member: Member) -> QuerySet[Any]:
    return member.experiments.filter(state="running")


@read_standing
def _advice_of(member: Member) -> QuerySet[Recommendation, Any]:
    """Each with its state, were none resting."""
    on_bedtime = ExpressionWrapper(against_a_schedule(), BooleanField())
    return member.recommendations.order_by().values_list("pk", "topic", "lever", on_bedtime, _first_state({}))


def with_state(advice: Iterable[Recommendation]) -> list[Recommendation]:
    """The same objects, each with its `state`."""
    if not (advice := list(advice)):
        return []
    if len(member_ids := {each.member_id for each in advice}) == 1:
        states = _states_of(advice[0].member)
    else:
        rows = Recommendation.objects.filter(pk__in=[each.pk for each in advice])
        states = dict(rows.values_list("pk", state_column(member_ids)))
    for each in advice:
        each.state = State(states.get(each.pk, State.WITHDRAWN))
    return advice


def _states_of(member: Member) -> dict[int, str]:
    read_ahead(*(each.of(member) for each in (_advice_of, _running, paused_spans, schedules_of, shifts_of)))
    may_rest = paused_spans(member) or _running(member) or open_schedule(member)
    resting = resting_on(member, waking_date(member, timezone.now())) if may_rest else set()
    return {
        pk: State.RESTING if state == State.ACTIVE and pk in resting else state
        for pk, *_, state in _advice_of(member)
    }


def state_column(member_ids: Collection[int]) -> Case:
    """For a query of these members' advice: the first state that holds."""
    return _first_state({State.RESTING: _resting_now(member_ids)})


def _first_state(last: dict[State, Q]) -> Case:
    tests = _closed() | {State.SCHEDULED: Q(released_at__gt=now())} | last
    return Case(
        *(When(test, then=Value(state.value)) for state, test in tests.items()),
        default=Value(State.ACTIVE.value),
    )


def state_of(recommendation: Recommendation) -> State:
    return with_state([recommendation])[0].state


def _closed() -> dict[State, Q]:
    """The first that holds is the state. Each asks about the one row, and so ignores the practice's size."""
    off, this = switched_off(), Recommendation.objects.filter(pk=OuterRef("pk"))
    tag_is_advised = this.filter(
        member__tag_levers__tag=F("lever"), member__tag_levers__healthy=F("direction")
    )
    made_things_worse = this.filter(
        member__experiments__lever_key=F("lever"),
        member__experiments__verdict=Verdict.WORSE,
        member__experiments__shared_at__gt=F("released_at"),
    )
    lies_awake = Exists(Mined.objects.filter(pk=OuterRef("member_id"), lies_awake=True))
    return {
        State.WITHDRAWN: Q(withdrawn_at__isnull=False),
        State.REPLACED: Q(replaced_by__isnull=False) | Q(Exists(this.filter(followed__decision="changed"))),
        State.RETIRED: Q(Exists(this.filter(followed__decision="retired"))),
        State.DISPROVED: Q(Exists(made_things_worse)),
        State.SWITCHED_OFF: Q(entry__in=off)
        | Q(family__in=off)
        | Q(lever__startswith=OWN_PREFIX, lever__in=off)
        | (Q(entry=OWN_TAGS) & ~Q(lever="") & ~Q(Exists(tag_is_advised))),
        State.UNSUITED: (Q(member__no_more_time_in_bed=True) | lies_awake)
        & Exists(this.filter(ADDS_TIME_IN_BED)),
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
    return Q(pk__in=[pk for each in few for pk in resting_on(each, waking_date(each, timezone.now()))])
