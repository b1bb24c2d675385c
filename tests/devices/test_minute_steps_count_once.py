from datetime import date, datetime

import numpy as np

from devices.events import Daily, Reading
from devices.records import to_record
from devices.selectors.minutes import minute_steps
from devices.services.days import set_excluded
from devices.services.imports import begin_import, store, undo

DAY, NEXT = date(2026, 3, 4), date(2026, 3, 5)


def give(member, event):
    store(begin_import(member=member, name="steps", by=None), [to_record("apple_health", event)])


def walk(member, hour, minutes, steps, device="watch:Mia"):
    at = datetime(2026, 3, 4, hour, tzinfo=member.zone)
    give(member, Reading("steps", at, steps, device, minutes * 60))


def test_a_walk_seen_twice_is_spread_once_over_its_minutes_on_the_local_clock(practice):
    walk(practice.member, 9, 10, 1000)
    walk(practice.member, 9, 10, 900, "phone:Mia")
    walk(practice.member, 18, 2, 50, "phone:Mia")
    expected = np.zeros(1440)
    expected[540:550], expected[1080:1082] = 100, 25
    assert np.array_equal(minute_steps(practice.member, (DAY, DAY))[0], expected)


def test_a_day_with_only_a_total_or_one_that_is_excluded_is_unknown(practice):
    walk(practice.member, 9, 10, 1000)
    give(practice.member, Daily(NEXT, {"steps": 8000}))
    assert np.isnan(minute_steps(practice.member, (DAY, NEXT))).all(axis=1).tolist() == [False, True]
    set_excluded(member=practice.member, day=DAY, excluded=True)
    assert np.isnan(minute_steps(practice.member, (DAY, NEXT))).all()


def test_minutes_follow_a_change_that_leaves_the_days_totals_alone_and_go_with_an_undo(practice):
    member = practice.member
    walk(member, 9, 20, 1000, "phone:Mia")
    walk(member, 9, 10, 1000)
    assert minute_steps(member, (DAY, DAY))[0, [540, 555]].tolist() == [100, 0]
    undo(member.imports.first())
    assert minute_steps(member, (DAY, DAY))[0, [540, 555]].tolist() == [50, 50]
    undo(member.imports.last())
    assert np.isnan(minute_steps(member, (DAY, DAY))).all()
