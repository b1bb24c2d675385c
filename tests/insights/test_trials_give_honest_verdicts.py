from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel

from benchmarks.experiments.follow_ups import follow_ups
from benchmarks.experiments.people import cohort, pretended_advice
from benchmarks.experiments.randomised import experiments
from benchmarks.experiments.worlds import MILD, RESTLESS, STRONG, made_up
from devices.daytable import day_table
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.methods.trials.adherence import Adherence, adherence, habit_changed, on_target
from insights.methods.trials.effect import Effect, Verdict, verdict_of
from insights.methods.trials.experiment import Layout, analyse, detectable, randomise
from insights.methods.trials.follow_up import compare
from insights.methods.trials.noise import DRIFT_DAYS, KINDS, cross_products
from tests.reference import reference

WEEKEND = np.arange(140) % 7 < 2


def noise(days, seed=0):
    return np.random.default_rng(seed).normal(size=days)


def test_the_end_of_a_bad_fortnight_is_not_put_down_to_the_advice():
    nights = noise(140)
    nights[98:112] -= 3
    found = compare(nights[:112], nights[112:], WEEKEND)
    assert nights[112:].mean() - nights[98:112].mean() > 2
    assert verdict_of([found]) is Verdict.NO_SIGN


def test_a_gain_that_began_before_the_advice_is_not_put_down_to_it():
    nights = noise(140) + 3 * (np.arange(140) >= 70)
    assert verdict_of([compare(nights[:112], nights[112:], WEEKEND)]) is Verdict.NO_SIGN


@pytest.mark.parametrize(("shift", "verdict"), [(2, Verdict.HELPED), (-2, Verdict.WORSE)])
def test_a_large_change_is_found_despite_a_typo(shift, verdict):
    nights = noise(140)
    nights[30] = 500
    effect = compare(nights[:112], nights[112:] + shift, WEEKEND)
    assert verdict_of([effect]) is verdict
    assert effect.size == pytest.approx(shift, abs=0.5)


def test_nights_that_never_vary_give_no_verdict_of_help():
    assert verdict_of([compare(np.ones(112), np.ones(28), WEEKEND)]) is Verdict.NO_SIGN
    arms = randomise(Layout(2, 0), 28, np.random.default_rng(0))
    assert verdict_of([analyse(np.ones(28), arms, Layout(2, 0))]) is Verdict.NO_SIGN


def test_one_gain_and_one_loss_are_a_mixed_result():
    assert verdict_of([Effect(2, 1), Effect(-2, 1), Effect(0.5, 1)]) is Verdict.MIXED


def test_useless_advice_and_useless_levers_rarely_get_credit():
    shares = follow_ups(STRONG, 0, True, 150, seed=71)
    assert shares.helped <= 0.05 < 0.2 < shares.plain
    assert experiments(STRONG, False, 600, seed=72)[0] <= 0.05


def test_a_real_dip_hidden_in_restless_nights_rarely_gets_credit():
    shares = follow_ups(replace(RESTLESS, slump=14), 0, False, 400, seed=74)
    assert shares.helped <= 0.07 < 0.5 < shares.plain  # 5%, and two standard errors


def test_twelve_weeks_of_drift_rarely_pass_for_help():
    people = zip(*made_up(STRONG, 2000, 112 + 84, np.random.default_rng(78)), strict=True)
    effects = [compare(nights[:112], nights[112:], weekend) for nights, weekend in people]
    assert np.mean([effect.size > effect.margin for effect in effects]) <= 0.06  # 5%, and two standard errors


def test_advice_worth_one_deviation_is_mostly_found_in_calm_nights():
    shares = follow_ups(MILD, 1, False, 400, seed=75)
    assert 0.7 <= shares.helped < shares.oracle


@given(st.sets(st.integers(0, 400), min_size=2, max_size=40), st.integers(0, len(KINDS) - 1))
def test_the_quick_algebra_agrees_with_inverting_the_covariance(known, kind):
    days, (likeness, drift) = np.array(sorted(known)), KINDS[kind]
    rows, lags = noise((3, len(days))), np.abs(days[:, None] - days)
    covariance = likeness**lags + drift * np.exp(-lags / DRIFT_DAYS)
    products, logs = cross_products(rows, days)
    np.testing.assert_allclose(products[kind], rows @ np.linalg.solve(covariance, rows.T), atol=1e-7)
    assert logs[kind] == pytest.approx(np.linalg.slogdet(covariance)[1], abs=1e-7)


@given(st.floats(0.01, 1000), st.floats(-1000, 1000))
def test_a_follow_up_does_not_depend_on_the_unit(factor, zero):
    plain, scaled = (compare(y[:112], y[112:], WEEKEND) for y in (noise(140), factor * noise(140) + zero))
    assert (scaled.size, scaled.margin) == pytest.approx(
        (factor * plain.size, factor * plain.margin), rel=1e-4
    )


def test_four_weeks_of_history_with_a_few_gaps_are_enough_but_a_fortnight_is_not():
    nights = noise(56) + 4 * (np.arange(56) >= 28)
    nights[[2, 9, 20]] = np.nan
    assert verdict_of([compare(nights[:28], nights[28:], WEEKEND[:56])]) is Verdict.HELPED
    assert compare(nights[14:28], nights[28:], WEEKEND[14:56]) is None


def test_an_experiment_detects_what_it_was_sized_for():
    found, covered = experiments(MILD, True, 600, seed=73)
    assert found >= 0.8 and covered >= 0.95


@given(st.integers(0, 2), st.integers(0, 4), st.integers(0, 10**6))
def test_every_block_has_one_period_of_each_arm_within_twelve_weeks(washout, length, seed):
    layout = Layout.with_washout(washout)
    days = layout.lengths()[length % len(layout.lengths())]
    periods = randomise(layout, days, np.random.default_rng(seed)).reshape(-1, 2, layout.period)
    assert periods.size == days <= 84
    assert (periods == periods[:, :, :1]).all() and (periods[:, 0] != periods[:, 1]).all()
    assert abs(periods[:, 0, 0].sum() - periods[:, 1, 0].sum()) <= 1


def test_with_no_missed_night_it_is_a_paired_t_test_that_skips_the_washout():
    layout = Layout(4, 1)
    arms, nights = randomise(layout, 80, np.random.default_rng(1)), noise(80)
    change, usual = (nights[side].reshape(10, 4)[:, 1:].mean(axis=1) for side in (arms, ~arms))
    low, high = ttest_rel(change, usual).confidence_interval(0.975)
    effect = analyse(nights, arms, layout)
    assert (effect.size - effect.margin, effect.size + effect.margin) == pytest.approx((low, high))


def test_noisier_nights_more_gaps_and_fewer_weeks_each_need_a_larger_effect():
    nights, layout = noise(140), Layout(2, 0)
    size = detectable(nights, WEEKEND, layout, 84)
    assert detectable(3 * nights, WEEKEND, layout, 84) == pytest.approx(3 * size)
    assert detectable(np.where(noise(140, 1) > 0.5, np.nan, nights), WEEKEND, layout, 84) > 1.1 * size
    assert detectable(nights, WEEKEND, layout, 28) > 1.7 * size


def test_the_data_outranks_the_members_word_and_unknown_is_not_no():
    days = [date(2026, 1, 1) + timedelta(n) for n in range(5)]
    table = day_table(days, [{"alcohol_drinks": 2}, {"tag:alcohol": 0}, {"tag:alcohol": 1}, {}, {}])
    kept = on_target(table, LEVERS_BY_KEY["alcohol"], 1, {days[0]: True, days[3]: False})
    np.testing.assert_array_equal(kept, [0, 1, np.nan, 0, np.nan])


def test_getting_most_of_the_way_to_a_target_is_a_change_of_habit():
    lever, before = LEVERS_BY_KEY["steps"], Adherence(0, 50, 3000)
    assert habit_changed(before, Adherence(0, 28, 6000), lever, 7000) is True
    assert habit_changed(before, Adherence(0, 28, 3300), lever, 7000) is False
    assert habit_changed(before, Adherence(3, 3, 9000), lever, 7000) is None


def before_and_after(key, values, answered):
    """Four weeks of `values` on each side of advice to have none, with a "yes" for each later day."""
    days, lever = [date(2026, 1, 1) + timedelta(n) for n in range(56)], LEVERS_BY_KEY[key]
    table, later = day_table(days, values), np.arange(56) >= 28
    kept = on_target(table, lever, 0, dict.fromkeys(days[28:] if answered else (), True))
    before, after = (adherence(table, lever, kept, side) for side in (~later, later))
    return before.share, habit_changed(before, after, lever, 0)


def test_someone_who_logs_drink_as_yes_or_no_is_seen_to_give_it_up():
    values = [{"tag:alcohol": 1}, {"tag:alcohol": 0}] * 14 + [{"tag:alcohol": 0}] * 28
    assert before_and_after("alcohol", values, answered=False) == (0.5, True)


def test_days_without_coffee_do_not_stand_for_the_days_with_it():
    values = [{"caffeine_mg": 200}, {"caffeine_mg": 0}] * 28
    assert before_and_after("late_caffeine", values, answered=True) == (None, True)


def test_a_smoothed_resting_heart_rate_rarely_credits_useless_advice():
    reference()
    helped, after_bad = pretended_advice(cohort("lifesnaps")["resting_hr"], 0, every=2)
    assert len(helped) > 400 and helped.mean() <= 0.05 and helped[after_bad].mean() <= 0.05
