"""Has one member use each feature for as long as they have days, so that no page is timed empty."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from random import Random

from django.utils import timezone

from accounts.models import Member
from accounts.selectors import coached_by
from coaching.calls.services import set_call
from coaching.goals.services import set_number
from coaching.groups.models import GroupPost
from coaching.groups.services import post_to_group
from coaching.measures.services import members as measures
from coaching.measures.services.definitions import define
from coaching.questions import services as questions
from coaching.weeks.services import draft_latest_weeks
from devices.events import Daily, Event, Workout
from devices.models.measures import Asking
from devices.models.sleep_schedules import SleepSchedule
from devices.own_measures import OwnMeasure
from devices.records import to_record
from devices.services.imports import begin_import, store

HEADACHE = OwnMeasure("own:headache", "Headache", is_outcome=True, better=-1, yes_no=True)
GOALS = {"steps": 9000, "running_km": 40, "weight_kg": 66, HEADACHE.name: 0.1}


def use_every_feature(member: Member) -> None:
    coach, days = member.coach, list(member.days.order_by("date").values_list("date", flat=True))
    assert coach
    define(by=coach, wanted=HEADACHE)
    measures.ask(member=member, coach=coach, name=HEADACHE.name, every=Asking.Every.DAY)
    records = [to_record("garmin", event) for event in _events(member, days)]
    store(begin_import(member=member, name="watch.zip"), records)
    for name, target in GOALS.items():
        set_number(member=member, name=name, target=target, at_least=name in ("steps", "running_km"))
    member.goals.update(set_on=days[0])
    questions.ask(member=member, key=f"sleep {HEADACHE.name}")
    for ending in days[6:-7:7]:
        words = {"text": "A steady week. " * 25, "action": "Go on as you are."}
        member.weekly_reviews.create(ending=ending, coach=coach, released_at=timezone.now(), **words)
        week = {"first": ending - timedelta(6), "last": ending, "state": SleepSchedule.State.ENDED}
        if ending < days[0] + timedelta(weeks=8):
            member.sleep_schedules.create(coach=coach, bedtime=time(23, 30), rise_time=time(6, 30), **week)
    draft_latest_weeks(coached_by(coach))
    set_call(member=member, coach=coach, at=timezone.now() + timedelta(3), link="https://example.org/call")
    post = GroupPost(coach=coach, text="How is it going?", send_on=timezone.localdate() + timedelta(4))
    post_to_group(post=post, members=list(coached_by(coach)))


def _events(member: Member, days: list[date]) -> Iterator[Event]:
    chance = Random(1)
    for number, day in enumerate(days):
        felt = {"energy": chance.randint(2, 5), HEADACHE.name: chance.random() < 0.15}
        body = {"period": number % 28 < 5, "weight_kg": chance.gauss(70, 0.4)}
        yield Daily(day, felt | body | {"eaten_kcal": chance.gauss(2000, 300)})
        if number % 2:
            start, minutes = datetime.combine(day, time(17), member.zone), chance.randint(30, 90)
            end, effort = start + timedelta(minutes=minutes), chance.randint(2, 8)
            yield Workout(start, end, minutes, "running", metres=180 * minutes, effort=effort)
