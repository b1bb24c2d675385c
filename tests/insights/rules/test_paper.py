"""The parts that come from the paper: the delay operator, events, strata and prediction by rules."""

import numpy as np
import pytest
from scipy.stats import ttest_ind

from benchmarks.rules.matching import predict_by_rules
from insights.methods.rules import expect_next_night
from insights.methods.rules.contexts import RuleContext, contexts
from insights.methods.rules.strata import average_effect, stratify
from insights.methods.rules.streams import delayed
from tests.insights.rules.members import table_of, workouts

NAN = np.nan


def test_the_delay_operator_looks_only_back_and_knows_when_too_little_is_known():
    stream = np.array([10, 20, NAN, NAN, 50, 60])
    np.testing.assert_array_equal(delayed(stream, 1, 1), [NAN, 10, 20, NAN, NAN, 50])
    np.testing.assert_array_equal(delayed(stream, 1, 2), [NAN, 10, 15, 20, NAN, 50])


def test_streams_become_events_at_the_papers_thresholds():
    table = table_of(exercise_minutes=[0, 50, 51, 151, NAN], sleep_latency_minutes=[15, 16, NAN, 9, 9])
    events = {event.name: event.levels.tolist() for event in contexts(table, "sleep_latency_minutes", 15)}
    assert events["exercise"] == [0, 1, 2, 3, -1]
    assert events["night_before"] == [-1, 0, 1, -1, 0]
    assert events["weekend"] == [0, 0, 0, 0, 1]


def test_strata_that_do_not_differ_are_merged_and_tested_as_welch_would():
    random = np.random.default_rng(0)
    levels, treated = np.arange(600) % 3, random.random(600) < 0.5
    outcome = treated * np.array([2, 2, 8])[levels] + random.normal(0, 3 + treated, 600)
    strata = stratify(outcome, treated, ~treated, RuleContext("made up", "", levels), 0.01)
    assert [(stratum.first, stratum.last) for stratum in strata] == [(0, 1), (2, 2)]
    welch = ttest_ind(outcome[treated & (levels < 2)], outcome[~treated & (levels < 2)], equal_var=False)
    assert strata[0].p == pytest.approx(welch.pvalue, rel=1e-6, abs=0)
    assert average_effect(strata) == pytest.approx(4, abs=0.6)


def error(days, online):
    predicted = predict_by_rules(table_of(**days), "sleep_latency_minutes", 140, online=online)
    return np.sqrt(np.mean((predicted - days["sleep_latency_minutes"][140:]) ** 2))


def test_the_matching_rule_predicts_down_to_the_noise():
    assert error(workouts(300, gain=15), online=False) == pytest.approx(4, abs=0.8)


def test_online_rules_follow_a_change_that_static_ones_miss():
    days = workouts(300)
    days["sleep_latency_minutes"][140:] += 10
    assert error(days, online=True) < 0.8 * error(days, online=False)


@pytest.mark.parametrize("online", [True, False])
def test_a_prediction_never_sees_its_own_night_or_a_later_one(online):
    days = workouts(200)
    before = predict_by_rules(table_of(**days), "sleep_latency_minutes", 140, online=online)
    days["sleep_latency_minutes"][170:] += 50
    after = predict_by_rules(table_of(**days), "sleep_latency_minutes", 140, online=online)
    np.testing.assert_array_equal(before[:31], after[:31])


def test_the_forecast_knows_a_friday():
    def up_to(days):
        return table_of(sleep_minutes=400 + 90 * (np.arange(days) % 7 == 4))

    assert expect_next_night(up_to(354), "sleep_minutes") == pytest.approx(490, abs=15)
    assert expect_next_night(up_to(352), "sleep_minutes") == pytest.approx(400, abs=5)
