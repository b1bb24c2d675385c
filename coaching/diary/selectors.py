"""What the check-in asks, and the answers that it suggests."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from statistics import median_low
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from accounts.kinds import Kind
from accounts.models import Member, User
from accounts.reads import Wanted, read, read_ahead, read_standing, remembered, standing
from accounts.selectors import kinds_shown
from coaching.advice.gate import open_advice_list
from coaching.diary.habits import can_confirm, habit_of, waits_for_check_in
from coaching.diary.measures import MEASURES, AskedMeasure, asked_measure
from coaching.diary.models import NOTE_KINDS, CheckIn, CheckInSettings, usual_habits, usual_measures
from coaching.diary.nights import check_in_on, check_ins_between, first_check_in
from coaching.diary.own_measures import asked_every, day_value, due_on
from coaching.goals.levels import TRAINING
from coaching.goals.selectors import goal_metrics, goal_subjects
from coaching.questions.selectors import needed_by_question
from coaching.trials.selectors.current import live_experiments, under_test
from devices.clocks import clock_of, minutes_of
from devices.events import MEAL
from devices.merging import REACH, merge
from devices.metrics import NIGHT_METRICS, all_metrics, in_order
from devices.models import Ledger
from devices.own_measures import is_own
from devices.selectors import counted_days, day_texts, days_between, entries_between, stored_ledger
from devices.selectors.schedule import (
    DEFAULT_BEDTIME,
    DEFAULT_WAKE_TIME,
    Schedule,
    open_schedule,
    schedules_of,
)
from devices.services import journal
from devices.services.days import source_order, widened
from devices.sources import BY_PEOPLE, OWN
from insights.selectors.bedtime import estimate_bedtime

NIGHT = ("bedtime", "wake_time", "sleep_minutes")
DIARY = ("sleep_latency_minutes", "awakenings", "awake_minutes")
NOT_OF_THE_NIGHT = ("weight_kg", "eaten_kcal", "steps", *TRAINING)
JUST_WOKE = timedelta(hours=3)  # a first visit any later after the usual time says nothing of waking
RECENT = 7  # nights
TRIED = 2  # nights that a new member may give only because the form asked


@dataclass(frozen=True)
class Questions:
    day: date
    saved: CheckIn | None
    measured: dict[str, float]  # of NIGHT, what a device or a file gave
    bedtime: time | None  # both are None where the night is not asked about
    wake_time: time | None
    likely: tuple[time, time] | None  # where the bedtime is an estimate, its 80% interval
    diary: dict[str, float] | None  # the usual answers, or None where a device measured the sleep
    habits: dict[str, float]  # to confirm, each with the total that was logged
    measures: list[AskedMeasure]
    spellings: dict[str, str]
    after_night_shift: bool
    own_logged: dict[str, float]  # what the log says of the practice's own measures
    four_times: bool  # on a sleep schedule the night is asked for in full, whatever a device says


def settings_of(member: Member) -> CheckInSettings:
    return _settings.first(member) or CheckInSettings(member=member)


@read_standing
def _settings(member: Member) -> QuerySet[CheckInSettings]:
    return CheckInSettings.objects.filter(member=member)


def reads_of_questions(member: Member, day: date) -> list[Wanted]:
    """For `read_ahead`."""
    week = widened((day, day), RECENT)
    by_week = (each.of(member, *week) for each in (check_ins_between, entries_between, day_texts))
    return [*standing(member), *by_week, _diaries_before.of(member, day)]


def questions(
    member: Member, day: date, first_visit: datetime | None = None, *, answered: bool = False
) -> Questions:
    """Once they are `answered`, no times are suggested, since nobody would see them."""
    read_ahead(*reads_of_questions(member, day))
    saved, recorded = check_in_on(member, day), _recorded(member, day)
    measured = {name: recorded[name] for name in NIGHT if name in recorded}
    likely = None
    four_times = bool(saved and saved.got_up is not None) or _is_scheduled(member, day)
    if saved and saved.got_up is not None:
        bedtime, wake_time = saved.bedtime, saved.wake_time
    elif saved and saved.bedtime:
        # A device that has synced since shows its own times, unless the member overruled them.
        bedtime, wake_time = (
            clock_of(measured[name])
            if name in measured and name not in saved.corrected
            else getattr(saved, name)
            for name in NIGHT[:2]
        )
    elif not asks_night(member, day):
        bedtime = wake_time = None
    elif answered:
        bedtime, wake_time = clock_of(DEFAULT_BEDTIME), clock_of(DEFAULT_WAKE_TIME)
    elif "bedtime" in measured:
        bedtime, wake_time = clock_of(measured["bedtime"]), _wake_time(member, day, measured, first_visit)
    else:
        wake_time = _wake_time(member, day, measured, first_visit)
        estimate = estimate_bedtime(member, day, minutes_of(wake_time))
        bedtime, low, high = (
            clock_of(5 * round(m / 5)) for m in (estimate.bedtime, estimate.low, estimate.high)
        )
        likely = low, high
    diary = None if "sleep_minutes" in measured else saved.diary if saved else _usual_diary(member, day)
    if four_times:
        diary = saved.diary if saved else {}
    wanted = {*(_tracked(member) & MEASURES.keys()), *(saved.measures if saved else ())}
    own_logged = _own_logged(member, day)
    return Questions(
        day=day,
        saved=saved,
        measured=measured,
        bedtime=bedtime,
        wake_time=wake_time,
        likely=likely,
        diary=diary if bedtime else None,
        habits=_habits(member, day, saved, recorded),
        measures=_measures({*wanted, *own_logged, *(set(due_on(member, day)) - recorded.keys())}),
        own_logged=own_logged,
        spellings=member.tag_spellings,
        after_night_shift=Schedule(member).at_night.get(day, False),
        four_times=four_times,
    )


def questions_ahead(member: Member, day: date) -> Questions:
    """For a phone to ask with no connection, on a morning of which nothing is known yet."""
    bed, wake = Schedule(member).sleep(day)
    four_times = open_schedule(member) is not None  # the phone keeps this form for later mornings too
    night = four_times or asks_night(member, day)
    return Questions(
        day=day,
        saved=None,
        measured={},
        bedtime=bed.time() if night else None,
        wake_time=wake.time() if night else None,
        likely=None,
        diary={} if four_times else _usual_diary(member, day),
        habits=dict.fromkeys(_habits(member, day, None, {}), 0),
        measures=_measures({*(_tracked(member) & MEASURES.keys()), *due_on(member, day)}),
        own_logged={},
        spellings=member.tag_spellings,
        after_night_shift=False,
        four_times=four_times,
    )


@read_standing
def first_nights(member: Member) -> QuerySet[Any, date]:
    """Up to four weeks of them, which is all that anyone counts."""
    nights = counted_days(member).filter(values__has_any_keys=sorted(NIGHT_METRICS))
    return nights.values_list("date", flat=True)[:28]


def asks_night(member: Member, day: date) -> bool:
    """Unless they have turned it off or are here for other things, and nothing of theirs is about it."""
    chosen = settings_of(member).night
    if chosen or (chosen is None and _may_be_here_for_sleep(member, day)) or _is_scheduled(member, day):
        return True
    experiment = under_test(member, day)
    needed = {*needed_by_question(member), *goal_metrics(member)}
    if experiment:
        needed |= {experiment.lever.habit, experiment.outcome}
    if _any_of_sleep(needed):
        return True
    return chosen is None and came_for_other_things(member, day)  # so they came here to tell of a night


def _may_be_here_for_sleep(member: Member, day: date) -> bool:
    """Or else the times that the form suggests would be saved as nights by someone who never read them."""
    if len(first_nights(member)) > TRIED or not (own := asked_every(member, day)):
        return not _records_only_days(member)
    sleeps_badly = member.no_more_time_in_bed  # they lie awake, or work shifts
    return sleeps_badly or _any_of_sleep({*own, *goal_subjects(member)})


def _any_of_sleep(names: set[str]) -> bool:
    return any(entry.kind is Kind.SLEEP for name, entry in all_metrics().items() if name in names)


@remembered
def _records_only_days(member: Member) -> bool:
    """They have over a week of days, with no night among them."""
    if first_nights(member):
        return False
    days = counted_days(member)
    return days.count() > RECENT and days.filter(values__has_any_keys=NOT_OF_THE_NIGHT).exists()


def came_for_other_things(member: Member, day: date) -> bool:
    """They record only their days, and nothing of theirs needs a check-in."""
    if first_check_in(member) or not _records_only_days(member):
        return False
    return not (
        due_on(member, day)
        or _is_scheduled(member, day)
        or needed_by_question(member)
        or set(goal_metrics(member)).difference(NOT_OF_THE_NIGHT)
        or settings_of(member).remind
        or under_test(member, day)
        or any(advice.habit for advice in open_advice_list(member))
    )


def not_counted(member: Member, day: date) -> list[str]:
    """What that day's log holds and its data lacks, until the member says that it was all."""
    read_ahead(check_ins_between.of(member, day, day), entries_between.of(member, day, day))
    told = check_in_on(member, day)
    if told and told.complete:
        return []
    logged = dict.fromkeys(entry.metric for entry in entries_between(member, day, day))
    confirmed = told.habits if told else {}
    return [
        habit_of(name, member.tag_spellings).label
        for name in logged
        if waits_for_check_in(name) and name not in confirmed
    ]


def notes_for(viewer: User, member: Member, span: tuple[date, date]) -> dict[date, str]:
    written = member.check_ins.filter(date__range=span).exclude(note="")
    if member.user_id != viewer.pk:
        if NOTE_KINDS not in kinds_shown(member=member, to=viewer):
            return {}
        written = written.exclude(date__in=member.exclusions.values("date"))
    return dict(written.values_list("date", "note"))


def _is_scheduled(member: Member, day: date) -> bool:
    """The diary goes on while a schedule is paused."""
    return any(each.covers(day) or (each.is_open and each.first <= day) for each in schedules_of(member))


@remembered
def _tracked(member: Member) -> set[str]:
    """What they chose, and what their goals and their question need. A question replaces the defaults."""
    chosen, needed = settings_of(member), needed_by_question(member)
    names = {*chosen.habits, *chosen.measures}
    if needed and names == {*usual_habits(), *usual_measures()}:
        aimed_at = {advice.outcome for advice in open_advice_list(member)}
        names &= aimed_at | {experiment.outcome for experiment in live_experiments(member)}
    # Whom to ask for the practice's own measures, and how often, is the coach's choice.
    return names | {name for name in (*needed, *goal_metrics(member)) if not is_own(name)}


def _measures(names: set[str]) -> list[AskedMeasure]:
    return [asked_measure(name) for name in (*MEASURES, *sorted(filter(is_own, names))) if name in names]


def _own_logged(member: Member, day: date) -> dict[str, float]:
    logged = defaultdict(list)
    for entry in entries_between(member, day, day):
        logged[entry.metric].append(entry.amount)
    return {name: day_value(name, amounts) for name, amounts in logged.items() if is_own(name)}


def _recorded(member: Member, day: date) -> dict[str, float]:
    """The day as it would be without the log and the check-in."""
    stored = days_between(member, day, day, with_excluded=True)
    if not any(row.sources.get(name) == OWN for row in stored for name in NIGHT):
        return {
            name: n for row in stored for name, n in row.values.items() if row.sources[name] not in BY_PEOPLE
        }
    records = journal.others_records(member, widened((day, day), REACH))  # their own times hide a device's
    order = source_order(stored_ledger.first(member) or Ledger())
    merged = merge(records, order=order, span=(day, day))
    return merged[day].values if day in merged else {}


def _wake_time(member: Member, day: date, measured: dict[str, float], first_visit: datetime | None) -> time:
    if "wake_time" in measured:
        return clock_of(measured["wake_time"])
    usual = Schedule(member).sleep(day)[1]
    woke = first_visit if first_visit and first_visit <= usual + JUST_WOKE else min(usual, timezone.now())
    return clock_of(minutes_of(woke.astimezone(member.zone).time()) // 5 * 5)


def _usual_diary(member: Member, day: date) -> dict[str, float]:
    """Empty until the member has answered once: a guess of ours must not pass for their word."""
    answers = defaultdict(list)
    for diary in _diaries_before(member, day):
        for name, value in diary.items():
            answers[name].append(value)
    return {name: median_low(values) for name, values in answers.items()}


@read
def _diaries_before(member: Member, day: date) -> QuerySet[CheckIn, Any]:
    return member.check_ins.filter(date__lt=day).order_by("-date").values_list("diary", flat=True)[:RECENT]


def _habits(member: Member, day: date, saved: CheckIn | None, recorded: dict[str, float]) -> dict[str, float]:
    logged: defaultdict[str, float] = defaultdict(float)
    for entry in entries_between(member, day, day):
        logged[entry.metric] += entry.amount
    tracked = {*_tracked(member), *(advice.habit for advice in open_advice_list(member))}
    if experiment := under_test(member, day):
        tracked.add(experiment.lever.habit)
    asked = set(
        filter(can_confirm, {*(tracked - recorded.keys()), *logged, *(saved.habits if saved else ())})
    )
    names = in_order(asked)
    if MEAL in asked:  # it is no metric, so it has no place in their order
        names.append(MEAL)
    return {name: logged[name] for name in names}
