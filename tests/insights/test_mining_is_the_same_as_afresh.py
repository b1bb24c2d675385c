"""Mining keeps what it has worked out, and waits out most pushes. Neither may ever show in a result."""

from datetime import datetime, time, timedelta
from io import BytesIO

import numpy as np
import orjson
import pytest
from django.db import transaction
from django.utils import timezone

from accounts.kinds import EVERYTHING, Kind
from accounts.services.zones import move_to_zone
from cairn.privacy.erasure import erase
from devices.connections.push import APPS, receive_push
from devices.models.roster import Shift
from devices.selectors.finished import last_finished
from devices.services.days import finish_days, set_excluded
from devices.services.imports import undo
from insights.methods.routines import change
from insights.methods.routines.days import worn_days
from insights.models import Mined
from insights.models.memos import MemoEntry
from insights.models.routines import Routine, RoutineModel
from insights.selectors import bedtime, minute_days
from insights.services import routines
from insights.services.memos import kept_memo
from insights.services.mining import mine_changed, mine_member
from tests.insights.routines.made_up import give_minutes, minutes
from tests.practice import LAST_DAY, give_days, patterned_days, share

DAYS = 50


@pytest.fixture
def wearer(practice, time_machine):
    """Their steps fall for the latest two weeks, and one night in four has no bedtime."""
    member = practice.member
    time_machine.move_to(datetime.combine(LAST_DAY + timedelta(1), time(6), member.zone), tick=False)
    days = patterned_days(DAYS)
    for back, values in enumerate(days.values()):
        del values["steps"]
        values |= {"wake_time": 420 + back % 9} | ({"bedtime": 1360 + back % 13} if back % 4 else {})
    give_days(member, days)
    give_minutes(member, np.vstack([minutes(DAYS - 14), minutes(14, total=3500, seed=1)]))
    mine_changed()
    return member


def results(member):
    return (
        list(member.findings.filter(standing=True).order_by("key").values_list("key", "version")),
        Mined.objects.get(member=member).summary,
        list(member.bedtime_estimates.order_by("date").values_list("date", "bedtime", "low", "high")),
        list(Routine.objects.filter(member=member).values("day_kinds", "change_noticed", "differences")),
        sorted(map(bytes, member.memo_entries.values_list("value", flat=True))),
    )


@transaction.atomic
def afresh(member):
    MemoEntry.objects.all().delete()
    Routine.objects.update(revision=0)
    mine_member(member)
    found = results(member)
    transaction.set_rollback(True)
    return found


def happenings(member, random, clock):
    def some_day():
        return last_finished(member) - timedelta(int(random.integers(DAYS)))

    def steps(day):
        awake = np.arange(1440) if random.random() < 0.5 else np.arange(420, 1380)
        give_minutes(member, minutes(1, awake=awake, seed=random.integers(99)), day, "garmin")

    def push():
        end = timezone.now() - timedelta(minutes=int(random.integers(200)))
        walk = {"count": 300, "start_time": end - timedelta(minutes=5), "end_time": end}
        body = orjson.dumps({"timestamp": end, "app_version": "1.8", "steps": [walk]})
        receive_push(member=member, app=APPS["hc_webhook"], body=BytesIO(body), headers={})

    def new_day():
        clock.shift(timedelta(1))
        steps(last_finished(member))
        give_days(member, {last_finished(member): {"wake_time": 430}})

    def night_shift():
        Shift.objects.get_or_create(member=member, date=some_day(), starts=time(21), ends=time(4))
        share(member)

    return [
        *(new_day, new_day, push, push, night_shift, routines.train_routines),
        lambda: steps(some_day()),
        lambda: give_days(member, {some_day(): {"bedtime": 30, "wake_time": 500}}),
        lambda: undo(next(batch for batch in member.imports.filter(listed=True) if batch.can_undo)),
        lambda: set_excluded(member=member, day=some_day(), excluded=True),
        lambda: move_to_zone(member=member, zone=str(random.choice(["America/Denver", "Asia/Tokyo"]))),
        lambda: share(member, kinds=EVERYTHING & ~Kind.ACTIVITY) or routines.train_routines(),
        lambda: share(member, pooling=False) or routines.train_routines(),
    ]


@pytest.mark.parametrize("seed", range(2))
def test_whatever_happens_the_results_are_those_of_mining_afresh(wearer, time_machine, seed):
    random = np.random.default_rng(seed)
    assert all(results(wearer)) and Routine.objects.get().change_noticed
    for happen in random.permutation(happenings(wearer, random, time_machine)):
        happen()
        time_machine.shift(timedelta(minutes=50))
        finish_days()
        mine_changed()
        wearer.refresh_from_db()
        assert results(wearer) == afresh(wearer)
    erase(member=wearer)
    routines.train_routines()
    assert not MemoEntry.objects.exists() and not RoutineModel.objects.exclude(weights=None)


def test_days_that_are_worked_out_a_few_at_a_time_are_as_if_worked_out_together(practice):
    random, member = np.random.default_rng(0), practice.member
    for back in (9, 40, 3, 39, 0, 8, -1):
        steps = minutes(int(random.integers(1, 35)), awake=np.arange(1440), seed=back + 1)
        for day in steps:  # the device is off for a while, at times over midnight
            day[(random.integers(1440) + np.arange(random.integers(400))) % 1440] = 0
        give_minutes(member, steps, LAST_DAY - timedelta(back))
        with kept_memo(member, "test", 1) as memo:
            kept = minute_days.recent_days(member, 45, memo)
        whole = worn_days(*minute_days.recent_steps(member, 45))
        assert kept.dates.tolist() == whole.dates.tolist() and kept.as_rows() == whole.as_rows()


def test_a_new_day_costs_only_itself(wearer, time_machine, monkeypatch):
    done = []

    def count(module, name):
        work = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: done.append((name, given)) or work(*given))

    for work in (
        (minute_days, "worn_days"),
        (change, "_likeness"),
        (bedtime, "estimate"),
        (routines, "train"),
    ):
        count(*work)
    time_machine.shift(timedelta(1))
    give_minutes(wearer, minutes(1, total=3500), LAST_DAY + timedelta(1))
    routines.train_routines()
    mine_changed()
    names = [name for name, _ in done]
    assert "train" not in names and names.count("_likeness") <= 4 and names.count("estimate") <= 1
    assert sum(len(given[1]) for name, given in done if name == "worn_days") == 3
