"""The phase that period days give. Day 0 is 1 January."""

from datetime import date, timedelta

import numpy as np

from devices.cycle import CycleRecord, periods

FIRST = date(2026, 1, 1)


def dates(*days):
    return [FIRST + timedelta(day) for day in days]


def luteal(days, count, answers=None, own=None):
    said = [dict(zip(dates(*each), each.values(), strict=True)) for each in (answers or {}, own or {})]
    phases = CycleRecord(dates(*days), said[0] | said[1], said[1]).phases(FIRST, count)
    return phases and phases.luteal


def test_the_luteal_phase_is_the_thirteen_days_before_a_period_however_long_the_cycle():
    found = luteal([0, 1, 2, 24, 25, 60], 60)
    assert np.flatnonzero(found).tolist() == [*range(11, 24), *range(47, 60)]


def test_spotting_and_a_day_that_was_not_logged_start_no_cycle():
    found = periods(dates(0, 1, 3, 4, 13, 20, 28, 29, 30, 56))
    assert [first for first, _ in found] == dates(0, 28, 56)


def test_an_unfinished_cycle_follows_the_members_own_length_and_is_given_up_when_long_overdue():
    short, long = luteal(range(0, 121, 24), 200)[120:], luteal(range(-60, 121, 36), 200)[120:]
    assert short[5] < 0.1 and short[17] > 0.9 and long[17] < 0.1 and long[29] > 0.9
    assert np.isnan(short[35:]).all() and np.isnan(long[45:]).all()


def test_a_gap_that_may_hide_a_period_has_no_phase_in_its_middle():
    found = luteal([0, 60, 88], 88)
    assert np.isnan(found[7:40]).all() and found[47:60].all()


def test_no_phase_is_given_on_hormonal_contraception():
    starts = range(0, 169, 28)
    assert luteal(starts, 180, {170: True}) is None  # nothing says that it was otherwise before
    found = luteal(starts, 168, {59: False, 60: True, 100: False})
    assert np.flatnonzero(np.isnan(found)).tolist() == list(range(56, 112))  # whole cycles
    assert luteal(starts, 180, {28: False, 56: False}, own={0: True}) is None  # an app's default says none
