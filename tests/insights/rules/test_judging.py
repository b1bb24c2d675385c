import json
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.rules.offline import PLAIN
from cairn.demo.simulation import simulate
from devices.metrics import metric
from devices.units import Units
from insights.catalogue.hypotheses import hypotheses
from insights.methods.rules import draft_rules, fit_prior, judge, summarise
from insights.telling.rules import tell
from tests.insights.rules.members import rules_of, table_of, workouts

KEY = "exercise:sleep_latency_minutes"


@pytest.fixture(scope="module")
def summaries():
    tables = simulate(replace(PLAIN, members=30), 7).tables.values()
    return [summarise(table, hypotheses({})) for table in tables]


def member(z):
    evidence = {"z": [z] * 4, "information": [60.0] * 4, "effect": -8.0, "slope": -0.2}
    return {KEY: {"healthy": 1, "leaks": {}} | evidence}


def keys(summary, prior, standing=()):
    return {verdict.key for verdict in judge(summary, prior, set(standing))}


def test_the_prior_depends_on_neither_the_order_of_members_nor_that_of_stored_keys(summaries):
    stored = json.loads(json.dumps(random.Random(0).sample(summaries, len(summaries)), sort_keys=True))
    assert fit_prior(iter(stored)) == json.loads(json.dumps(fit_prior(summaries), allow_nan=False))


@given(st.data())
def test_judging_again_changes_nothing_whatever_stood_before(summaries, data):
    prior = fit_prior(summaries[:4])
    summary = data.draw(st.sampled_from(summaries))
    first = judge(summary, prior, data.draw(st.sets(st.sampled_from(sorted(summary)))))
    assert judge(summary, prior, {verdict.key for verdict in first}) == first


def test_the_practice_strengthens_a_members_evidence_and_never_replaces_it():
    agreeing = fit_prior([member(4.0)] * 200)
    assert not keys(member(2.0), fit_prior([member(2.0)]))
    assert keys(member(2.0), agreeing)
    assert not keys(member(0.5), agreeing, [KEY])


def test_a_rule_outlasts_a_dip_and_fades_with_its_evidence():
    dipped, gone = member(2.6), member(1.0)
    assert not keys(dipped, fit_prior([dipped]))
    assert keys(dipped, fit_prior([dipped]), [KEY])
    assert not keys(gone, fit_prior([gone]), [KEY])


def test_a_first_upload_is_judged_without_a_practice():
    assert keys(summarise(table_of(**workouts()), hypotheses({})), fit_prior([])) == {KEY}


def test_a_few_members_effects_are_not_shown_to_one_another():
    assert judge(member(5.0), fit_prior([member(5.0)] * 4), set())[0].slope is None
    assert judge(member(5.0), fit_prior([member(5.0)] * 5), set())[0].slope == -0.2


def test_a_rule_needs_five_nights_on_each_side():
    days = workouts(gain=0)
    for nights, expected in ((4, False), (8, True)):
        drank = np.isin(np.arange(150), [3, 14, 33, 58, 71, 94, 122, 139][:nights])
        heart = days["sleep_latency_minutes"] + 30 + 25 * drank
        assert bool(rules_of(table_of(tag_alcohol=drank, resting_hr=heart))) == expected


@pytest.mark.parametrize("marked", [True, False])
def test_a_new_device_neither_hides_a_rule_nor_makes_one(marked):
    random = np.random.default_rng(3)
    new = np.arange(160) >= 70
    drank = random.random(160) < 0.3
    table = table_of(
        {"hrv_ms": new.astype(int)} if marked else None,
        steps=random.normal(6000, 800, 160) + 3000 * new,
        tag_alcohol=drank,
        hrv_ms=(40 - 6 * drank + random.normal(0, 4, 160)) * (1 + new),
    )
    rules = rules_of(table)
    assert rules.keys() == {"tag:alcohol:hrv_ms"}
    assert rules["tag:alcohol:hrv_ms"].evidence["devices"] == 2


NAMES = [
    "steps",
    "alcohol_drinks",
    "tag:alcohol",
    "bedtime",
    "tag:sick",
    "awakenings",
    "hrv_ms",
    "exercise_minutes",
]


@settings(max_examples=150)
@given(
    st.integers(0, 70),
    st.dictionaries(
        st.sampled_from(NAMES), st.tuples(st.floats(0, 1), st.floats(0, 1), st.booleans()), min_size=1
    ),
    st.booleans(),
)
def test_any_days_give_plain_json_and_a_draft_for_each_verdict(days, shapes, two_sources):
    random = np.random.default_rng(days)
    shared = random.random(days)
    columns = {}
    for name, (gaps, high, copied) in shapes.items():
        raised = (shared if copied else random.random(days)) < high
        column = np.where(raised == (name != "hrv_ms"), metric(name).high, metric(name).low)
        columns[name] = np.where(random.random(days) < gaps**3, np.nan, column)
    table = table_of({name: random.integers(-1, 2, days) for name in shapes if two_sources}, **columns)
    with np.errstate(all="raise", under="ignore"):
        summary = summarise(table, hypotheses({}))
        verdicts = judge(summary, fit_prior([summary]), set())
        drafts = draft_rules(table, verdicts)
    assert [draft.key for draft in drafts] == [verdict.key for verdict in verdicts]
    json.dumps([summary, [(draft.facts, draft.evidence) for draft in drafts]], allow_nan=False)
    assert all(tell(draft.facts, draft.evidence, Units(), {}).sentence for draft in drafts)


def test_one_member_whose_habit_hardly_varies_does_not_set_the_practices_effect():
    def member(seed, step):
        random = np.random.default_rng(seed)
        warm = random.random(150) < 0.5
        awake = 30 + 4 * warm + random.normal(0, 2, 150)
        return summarise(table_of(bedroom_temp_c=19 + step * warm, awake_minutes=awake), hypotheses({}))

    # Seven lie awake 2 minutes longer for each degree. The eighth's thermostat moves by a tenth of one.
    prior = fit_prior([*(member(seed, 2) for seed in range(7)), member(7, 0.1)])
    assert prior["pools"]["bedroom_temp:awake_minutes-"]["slope"] == pytest.approx(2, abs=0.3)


def test_an_effect_that_nearly_everyone_has_a_little_of_needs_less_of_each_but_never_nothing():
    spread = np.random.default_rng(0).normal(1.4, 1.1, 25)
    key = "training_load:soreness"

    def athlete(z):
        return {key: member(z)[KEY] | {"healthy": -1, "effect": 0.4}}

    prior = fit_prior(map(athlete, spread))
    (modest,), (plain,) = (judge(athlete(z), prior, set()) for z in (2.0, 7.0))
    assert 0.4 < modest.shrink < 0.8 and plain.shrink == 1
    assert not keys(athlete(0.9), prior)
    assert not keys(athlete(2.0), fit_prior(map(athlete, spread - 1.4)))


def test_a_prior_from_before_dense_effects_still_judges():
    prior = fit_prior([member(4.0)] * 20)
    del prior["common_bar"]
    for pool in prior["pools"].values():
        del pool["belief"][9:]
    assert keys(member(3.0), prior)
