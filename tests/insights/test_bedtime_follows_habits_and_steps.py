from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.bedtime.people import hourly, made_up, pmdata
from insights.methods.bedtime import Confirmed, Night, estimate
from insights.methods.bedtime.nights import night_of
from tests.reference import reference

TUESDAY = date(2026, 3, 3)


def at(text):
    return int(text[:2]) * 60 + int(text[3:])


def off(minutes, truth):
    return abs((minutes - truth + 720) % 1440 - 720)


def night(wake, *, up_until=None, trip=None, roster=None):
    """With `up_until`, they walk every ten minutes until then."""
    steps = None
    if up_until:
        steps = np.zeros(960)
        last = 960 - (at(wake) - at(up_until)) % 1440
        steps[last::-10], steps[last - 1 :: -10] = 30, 45
        if trip:
            steps[960 - (at(wake) - at(trip)) % 1440] = 20
    return Night(TUESDAY, at(wake), steps, roster=roster and tuple(map(at, roster)))


def confirmed(bedtime, wake, **facts):
    return Confirmed(night(wake, **facts), at(bedtime))


def errors(people, confirmations=None):
    found = []
    for nights in (person.nights() for person in people):
        for number, truth in list(enumerate(nights))[5:]:
            guess = estimate(truth.night, nights[:number][:confirmations])
            inside = (truth.bedtime - guess.low) % 1440 <= (guess.high - guess.low) % 1440
            found.append((off(guess.bedtime, truth.bedtime), inside))
    return np.array(found).T


def test_the_first_estimate_is_eight_hours_before_waking_and_admits_that_it_is_rough():
    first = estimate(night("07:00"), [])
    assert off(first.bedtime, at("23:00")) <= 2
    assert (first.high - first.low) % 1440 > 180


def test_bedtimes_on_both_sides_of_midnight_average_to_midnight():
    found = estimate(night("06:00"), [confirmed("23:40", "06:00"), confirmed("00:20", "06:00")] * 10)
    assert off(found.bedtime, 0) <= 5
    assert found.low > at("23:00") and found.high < at("01:00")


def test_one_night_out_does_not_move_the_estimate():
    history = [confirmed("22:30", "06:30")] * 10 + [confirmed("04:00", "06:30")]
    assert off(estimate(night("06:30"), history).bedtime, at("22:30")) <= 5


def test_a_new_routine_takes_over():
    history = [confirmed("22:00", "07:00")] * 40 + [confirmed("00:30", "07:00")] * 40
    assert off(estimate(night("07:00"), history).bedtime, at("00:30")) <= 20


def test_a_shift_worker_has_a_bedtime_for_each_shift():
    history = ([confirmed("22:00", "06:30")] * 4 + [confirmed("08:30", "14:30")] * 3) * 3
    assert off(estimate(night("14:30"), history).bedtime, at("08:30")) <= 15
    assert off(estimate(night("06:30"), history).bedtime, at("22:00")) <= 15


def test_a_roster_outweighs_months_of_ordinary_nights():
    tonight = night("08:00", roster=("02:30", "08:00"))
    assert off(estimate(tonight, [confirmed("23:00", "07:30")] * 60).bedtime, at("02:30")) <= 5


def test_going_to_bed_an_hour_after_the_roster_says_carries_over_to_another_shift():
    history = [confirmed("09:00", "15:30", roster=("08:00", "15:30"))] * 8
    tonight = night("05:00", roster=("21:30", "05:00"))
    assert off(estimate(tonight, history).bedtime, at("22:30")) <= 10


def test_steps_show_a_late_night_and_a_trip_to_the_bathroom_is_not_bedtime():
    history = [confirmed("23:00", "07:00", up_until="22:55")] * 10
    found = estimate(night("07:00", up_until="01:25", trip="03:40"), history)
    assert off(found.bedtime, at("01:30")) <= 5


def test_it_learns_that_the_phone_is_put_down_long_before_bed():
    times = [("22:20", "21:35"), ("23:00", "22:15"), ("23:40", "22:55")] * 6
    history = [confirmed(bed, "07:00", up_until=last) for bed, last in times]
    assert off(estimate(night("07:00", up_until="22:45"), history).bedtime, at("23:30")) <= 10


def test_steps_that_may_not_have_synced_leave_the_usual_bedtime_in_the_interval():
    times = [("22:20", "22:15"), ("23:00", "22:55"), ("23:40", "23:35")] * 6
    history = [confirmed(bed, "07:00", up_until=last) for bed, last in times]
    early = night("07:00", up_until="21:30")
    assert off(estimate(early, history).bedtime, at("21:35")) <= 5
    unsure = estimate(replace(early, carried=False), history)
    assert (at("23:00") - unsure.low) % 1440 <= (unsure.high - unsure.low) % 1440


@pytest.mark.parametrize("back_on", [420, 600])
def test_a_watch_left_on_its_charger_is_no_early_night(back_on):
    times = [("22:20", "22:15"), ("23:00", "22:55"), ("23:40", "23:35")] * 6
    history = [confirmed(bed, "07:00", up_until=last) for bed, last in times]
    evening, morning = np.zeros((2, 1440))
    evening[425 : at("18:30") : 10] = morning[back_on::10] = 30
    guess = estimate(night_of(TUESDAY, 420, evening, morning), history)
    assert off(guess.bedtime, at("23:00")) <= 30


def test_hourly_counts_are_of_use_before_any_night_is_confirmed():
    assert errors(hourly(made_up()[:2]), confirmations=0)[0].mean() < 60


clocks = st.integers(0, 1439)
some_steps = st.none() | st.dictionaries(st.integers(0, 959), st.integers(1, 200), min_size=1, max_size=30)


def any_night(number, wake, steps, turn):
    minutes = steps and np.bincount(list(steps), list(steps.values()), 960)
    return Night(TUESDAY + timedelta(number), (wake + turn) % 1440, minutes)


@given(st.lists(st.tuples(clocks, clocks, some_steps), max_size=8), clocks, some_steps, clocks)
def test_any_history_gives_an_ordered_interval_that_turns_with_the_clock(earlier, wake, steps, turn):
    def turned(by):
        history = [
            Confirmed(any_night(number, woke, walked, by), (bed + by) % 1440)
            for number, (bed, woke, walked) in enumerate(earlier)
        ]
        found = estimate(any_night(len(earlier), wake, steps, by), history)
        return [(wake + by - clock) % 1440 for clock in (found.low, found.bedtime, found.high)]

    longest, length, shortest = turned(0)
    assert 960 >= longest >= length >= shortest > 0
    assert turned(turn) == pytest.approx([longest, length, shortest], abs=1)


def test_on_real_people_it_beats_the_post_by_the_promised_margin():
    reference()
    error, inside = errors(pmdata())
    assert error.mean() <= 0.7 * 63 and np.median(error) <= 0.5 * 48  # the post's model, in the benchmark
    assert 0.72 <= inside.mean() <= 0.88
