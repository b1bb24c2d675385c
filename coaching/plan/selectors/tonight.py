"""Tonight's plan, from what the gate has released and the day so far."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from django.db.models import QuerySet

from accounts.models import Member
from accounts.reads import Wanted, read_ahead, read_dates, read_standing, standing
from coaching.advice.gate import open_advice_list
from coaching.advice.models import Recommendation
from coaching.advice.selectors.plan_preview import planned_bedtime
from coaching.advice.selectors.restrictions import closed_topics, covered_by
from coaching.goals.selectors import goal_metrics
from coaching.good_nights.selectors import scores_hidden
from coaching.plan.models import PlanChoices, Skip
from coaching.plan.selectors.tested import as_tested
from coaching.trials.models import Experiment, Pause
from coaching.trials.selectors.current import advice_in_play, shared_results, under_test
from coaching.trials.selectors.stretch import pauses_during
from devices.daytable import day_table
from devices.metrics import NIGHT_SHIFT
from devices.selectors import day_texts, days_between, entries_between, units_of
from devices.selectors.schedule import Schedule
from devices.selectors.so_far import arrivals, today_so_far
from insights.catalogue.guidelines import NIGHT_WORK
from insights.catalogue.levers import lever_of
from insights.catalogue.priorities import weights
from insights.catalogue.topics import topic_of
from insights.facts import is_rule
from insights.methods.plan import Advice, Plan, Situation, Step, make_plan
from insights.methods.plan.moves import Do, may_add_time_in_bed, move_for
from insights.telling.night_work import night_work_words
from insights.telling.plan import clock, gain_words, step_words


@dataclass(frozen=True)
class StepText:
    """A step in words."""

    recommendation_id: int
    text: str
    reason: str
    gain: str
    due: datetime | None
    tested: bool  # its gain is an experiment's
    tick: str = ""  # the tag that "Did it" logs


@dataclass(frozen=True)
class Assignment:
    """What an experiment asks today."""

    experiment: Experiment
    change: bool  # or else life as usual
    step: str  # timed, on a day of the change, while there is something safe to do


@dataclass(frozen=True)
class ScheduleText:
    """What their sleep schedule asks tonight."""

    applies: bool
    text: str


@dataclass(frozen=True)
class Tonight:
    date: date
    bedtime: str
    plan: Plan
    steps: list[StepText]
    done: list[StepText]
    gains: list[str]  # added up, where several steps gain on one outcome
    data_until: datetime | None  # None where there has been none for two days
    has_advice: bool
    has_steps: bool  # on some day. Advice in words alone makes no plan.
    has_skips: bool
    assignment: Assignment | None
    pause: Pause | None
    schedule: ScheduleText | None
    coach_names_bedtime: bool  # in a step or in words, so Cairn shows no second one beside it


def plan_choices(member: Member) -> PlanChoices:
    return _choices.first(member) or PlanChoices(member=member)


@read_standing
def _choices(member: Member) -> QuerySet[PlanChoices]:
    return PlanChoices.objects.filter(member=member)


@read_dates
def skips_between(member: Member, first: date, last: date) -> QuerySet[Skip]:
    return Skip.objects.filter(recommendation__member=member, date__range=(first, last))


def reads_of_plan(member: Member, now: datetime) -> list[Wanted]:
    """For `read_ahead`. The spans allow for any waking day that `now` can be in."""
    today = now.astimezone(member.zone).date()
    near, lately = ((today - timedelta(back), today + timedelta(2)) for back in (4, 36))
    by_date = (entries_between, arrivals, skips_between)
    return [*standing(member), *(each.of(member, *near) for each in by_date), day_texts.of(member, *lately)]


def tonight(member: Member, now: datetime) -> Tonight:
    read_ahead(*reads_of_plan(member, now))
    day, today = _situation(member, now)
    choices, units = plan_choices(member), units_of(member)
    closed = closed_topics(member) | covered_by(choices.left_out)
    skipped = {skip.recommendation_id for skip in skips_between(member, day, day)}
    approved = {each.pk: each for each in advice_in_play(member, day)}
    pause, results = next(iter(pauses_during(member, day, day)), None), shared_results(member)
    assignment = None if pause else _assignment(member, day, today)
    usable = (
        as_tested(_advice(each), results)
        for pk, each in approved.items()
        if pk not in skipped and each.is_for_the_plan and day.weekday() in each.weekdays
        if not each.adds_time_in_bed or may_add_time_in_bed(today)
    )
    plan = make_plan(
        (advice for advice in usable if advice.topic not in closed),
        today,
        weights(choices.priorities),
        goal_metrics(member),
    )
    with_numbers = not scores_hidden(member)
    adds_up = sum(step.gain is not None for step in plan.steps + plan.done) > len(plan.gains)

    def line(step: Step) -> StepText:
        recommendation, lever, move = approved[step.advice.id], step.advice.lever, step.move
        text = step_words(lever, move, now, member.zone, units) if lever and move else recommendation.action
        if step.advice.night_work and move:
            text = night_work_words(step.advice.night_work, move, member.zone, units)
        tick = recommendation.habit if recommendation.is_ticked else ""
        if tick and not step.done:
            text = recommendation.action
        gain = gain_words(step.gain, units) if step.gain and with_numbers else ""
        due, tested = move.at if move else None, step.advice.tested
        return StepText(recommendation.pk, text, recommendation.title, gain, due, tested, tick)

    return Tonight(
        date=day,
        bedtime=clock(today.bed, member.zone, units),
        plan=plan,
        steps=[line(step) for step in plan.steps],
        done=[line(step) for step in plan.done],
        gains=[gain_words(gain, units) for gain in plan.gains if with_numbers and adds_up],
        data_until=max(today.as_of.values(), default=None),
        has_advice=bool(open_advice_list(member)),
        has_steps=any(each.is_for_the_plan for each in open_advice_list(member)),
        has_skips=bool(skipped),
        assignment=assignment,
        pause=pause,
        schedule=_schedule(member, day),
        coach_names_bedtime=any((by := step.advice.lever) and by.habit == "bedtime" for step in plan.steps)
        or any(
            each.target is None and topic_of("timing").named_in(each.action) for each in approved.values()
        ),
    )


def _schedule(member: Member, day: date) -> ScheduleText | None:
    schedule, units = Schedule(member), units_of(member)
    if schedule.all_schedules and schedule.all_schedules[-1].is_paused:
        paused = "Your sleep schedule is paused. Sleep as much as you need, and do not drive while sleepy."
        return ScheduleText(False, paused)
    if not schedule.set_by_coach(day):
        return None
    if schedule.rostered(day):
        return ScheduleText(
            False, "Your shift moves this sleep, so your sleep schedule does not apply to it."
        )
    bed, rise = (clock(moment, member.zone, units) for moment in schedule.sleep(day))
    return ScheduleText(True, f"Go to bed no earlier than {bed}, and get up at {rise}")


def _assignment(member: Member, day: date, today: Situation) -> Assignment | None:
    if not (experiment := under_test(member, day)):
        return None
    change, lever, units = bool(experiment.arm_on(day)), experiment.lever, units_of(member)
    move = move_for(lever, experiment.target, today) if change else None
    step = step_words(lever, move, today.now, member.zone, units) if move and move.do is not Do.DONE else ""
    return Assignment(experiment, change, step)


def _situation(member: Member, now: datetime) -> tuple[date, Situation]:
    so_far, schedule = today_so_far(member, now), Schedule(member)
    day, week = so_far.date, [so_far.date - timedelta(back) for back in range(7, 0, -1)]
    bed, woke = planned_bedtime(schedule, day), schedule.sleep(week[-1])[1].astimezone(UTC)
    known = {row.date: row.values for row in days_between(member, week[0], week[-1])}
    # The day is not over, so its only contexts are those that the calendar and the roster settle.
    settled = {"time_awake_minutes": (bed - woke).total_seconds() / 60}
    if NIGHT_SHIFT in so_far.values:
        settled[NIGHT_SHIFT] = so_far.values[NIGHT_SHIFT]
    near = {
        shift: (shift.start.replace(tzinfo=member.zone), shift.end.replace(tzinfo=member.zone))
        for shift in schedule.all_shifts
        if abs(shift.date - day).days <= 1
    }
    nights = {shift.date: hours for shift, hours in near.items() if shift.is_night}
    return day, Situation(
        now=now.astimezone(UTC),
        bed=bed,
        days=day_table([*week, day], [*(known.get(earlier, {}) for earlier in week), settled]),
        values={entry.metric: entry.value for entry in so_far.entries} | so_far.values,
        last={entry.metric: entry.at for entry in so_far.entries},
        as_of=so_far.as_of,
        rostered=schedule.rostered(day) is not None,
        zone=member.zone,
        night_shift=nights.get(day),
        after_nights=week[-1] in nights and day not in nights,
        shifts=list(near.values()),
    )


def _advice(recommendation: Recommendation) -> Advice:
    if recommendation.target is None:
        night_work = recommendation.guideline if recommendation.guideline in NIGHT_WORK else ""
        return Advice(recommendation.pk, recommendation.topic, night_work=night_work)
    advice = Advice(
        recommendation.pk,
        topic_of(recommendation.habit).key,
        lever_of(recommendation.lever, recommendation.direction),
        recommendation.target,
        recommendation.outcome,
    )
    if is_rule(facts := recommendation.facts):
        return replace(advice, facts=facts, evidence=recommendation.basis["evidence"])
    return advice
