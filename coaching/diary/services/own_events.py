"""Turns a date's log and check-in into events.

One coffee in the log says "at least one", and mining would read it as "one". So drinks, meals and screen
time wait for the check-in to confirm them. A workout, a tag and stress are true as they stand.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from statistics import fmean

from accounts.models import Member
from accounts.reads import Wanted, read_ahead
from coaching.diary.four_times import FourTimes
from coaching.diary.habits import can_confirm
from coaching.diary.models import CheckIn
from coaching.diary.nights import check_in_on, check_ins_between
from coaching.diary.own_measures import day_value
from devices.clocks import ONE_DAY, after, minutes_between, minutes_of
from devices.events import MEAL, Daily, Event, Reading, Sleep, Workout
from devices.metrics import PERIOD, YES_NO_OF, is_tag
from devices.models.entries import Entry
from devices.own_measures import is_own
from devices.records import Record, to_record
from devices.selectors import entries_between
from devices.selectors.schedule import Schedule, night_on, schedules_of, shifts_of
from devices.selectors.so_far import EXERCISE
from devices.services import journal
from devices.services.roster import missing_tags, tag_shifts_of_locked
from devices.sources import OWN, RECALLED
from insights.methods.weight import WEIGHT


def device_of(day: date) -> str:
    return f"log {day}"


def reads_of_events(member: Member, first: date, last: date) -> list[Wanted]:
    """For `read_ahead`, once the member is locked."""
    by_date = (each.of(member, first - ONE_DAY, last) for each in (check_ins_between, entries_between))
    return [
        *by_date,
        shifts_of.of(member),
        schedules_of.of(member),
        *journal.reads_of_rewrite(member, (first, last)),
    ]


def write_events(member: Member, *days: date) -> None:
    """Of one date, or of neighbours. The caller holds the member's lock."""
    near = min(days), max(days)
    read_ahead(*reads_of_events(member, *near))
    records = [record for day in days for record in _records(member, day)]
    if shifts_of(member):
        records += missing_tags(member, {record.date for record in records})
    journal.rewrite_locked(
        member=member, devices=[device_of(day) for day in days], records=records, near=near
    )
    if shifts_of(member):
        tag_shifts_of_locked(member)


def _records(member: Member, day: date) -> list[Record]:
    logged: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries_between(member, day, day):
        entry.at = entry.at.astimezone(member.zone)
        logged[entry.metric].append(entry)
    device = device_of(day)
    values = {name: 1.0 for name in logged if is_tag(name) or name == PERIOD}
    felt = before.measures if (before := check_in_on(member, day - ONE_DAY)) else {}
    # This morning's answers came with the check-in of the night before.
    values |= {name: answer for name, answer in felt.items() if not is_own(name)}
    check_in = check_in_on(member, day)
    answers = check_in.measures if check_in else {}
    for name in filter(is_own, {*logged, *answers}):
        values[name] = day_value(name, [entry.amount for entry in logged[name]], answers.get(name))
    if stress := [entry.amount for entry in logged["stress"]]:
        values["stress"] = fmean([*stress, felt["stress"]] if "stress" in felt else stress)
    if weighings := [entry.amount for entry in logged[WEIGHT]]:
        values[WEIGHT] = fmean(weighings)
    own: list[Event] = list(_workouts(logged[EXERCISE], device))
    recalled: list[Event] = []
    if check_in:
        if check_in.bedtime and check_in.wake_time:
            bed, woke = night_on(day, check_in.bedtime, check_in.got_up or check_in.wake_time, member.zone)
        else:  # only to keep what was logged within its day
            bed = woke = Schedule(member).day_starts(day + ONE_DAY)
        values = _night_values(check_in, minutes_between(bed, woke)) | values
        covered = [name for name in logged if logged[name] and can_confirm(name) and check_in.complete]
        for name, stated in (dict.fromkeys(covered, 0) | check_in.habits).items():
            total = sum(entry.amount for entry in logged[name])
            if name == EXERCISE:  # a watch that syncs later knows better than "none"
                if stated > total:
                    values[name] = stated
                elif not total:
                    recalled.append(Daily(day, {name: 0}, device))
            elif is_tag(name):
                values.setdefault(name, stated)
            else:
                if name != MEAL:
                    values[name] = max(stated, total)
                if stated <= total:  # otherwise some are missing, and their times with them
                    own += _readings(logged[name], bed, day)
        for amount, tag in YES_NO_OF.items():
            if tag in values and (values.get(amount) or logged[amount]):
                values[tag] = 1
        if night := FourTimes.of(check_in, member.zone):
            schedule = next(reversed(schedules_of(member)), None)
            account = own if schedule and schedule.diary_first else recalled
            account.append(Sleep(bed, woke, night.values(check_in.diary), device))
        elif check_in.recalled:
            recalled.append(Sleep(bed, woke, _diary(check_in.diary, minutes_between(bed, woke)), device))
    if values:
        own.append(Daily(day, values, device))
    return [to_record(OWN, event) for event in own] + [to_record(RECALLED, event) for event in recalled]


def _workouts(entries: list[Entry], device: str) -> Iterator[Workout]:
    """Latest first, each ending no later than the next began, so that two quick taps are an hour."""
    start = None
    for entry in reversed(entries):
        end = min(entry.at, start or entry.at)
        start = after(end, -60 * entry.amount)
        yield Workout(start, end, entry.amount, device=device)


def _readings(entries: list[Entry], bed: datetime, day: date) -> Iterator[Reading]:
    """A series has one value for each second. What was had after going to bed counts as had at bedtime."""
    amounts: defaultdict[datetime, float] = defaultdict(float)
    for entry in entries:
        amounts[min(entry.at.replace(microsecond=0), bed)] += entry.amount
    for at, amount in amounts.items():
        yield Reading(entries[0].metric, at, amount, device_of(day))


def _night_values(check_in: CheckIn, in_bed: float) -> dict[str, float]:
    """A changed time changes the time in bed, and so drops a time asleep that no longer fits in it."""
    values: dict[str, float] = {name: minutes_of(getattr(check_in, name)) for name in check_in.corrected}
    if values:
        values["in_bed_minutes"] = in_bed
    return values | ({"night_rating": check_in.rating} if check_in.rating else {})


def _diary(answers: dict[str, float], in_bed: float) -> dict[str, float]:
    """Time in bed is not sleep: time asleep stays unknown until both stretches awake are given."""
    values = answers | {"in_bed_minutes": in_bed}
    if {"sleep_latency_minutes", "awake_minutes"} <= answers.keys():
        values["sleep_minutes"] = in_bed - answers["sleep_latency_minutes"] - answers["awake_minutes"]
    return values
