import re

import numpy as np
import pytest

from devices.units import Units
from insights.catalogue.choices import Choice
from insights.catalogue.targets import rule_target
from insights.telling.pictures import chart_of
from insights.telling.rules import tell
from tests.insights.rules.members import rules_of, table_of, workouts

KEY = "exercise:sleep_latency_minutes"


def told(days, key=KEY, units=None, choices=None):
    rule = rules_of(table_of(**days))[key]
    return tell(rule.facts, rule.evidence, units or Units(), choices or {})


def test_a_planted_effect_comes_back_in_real_units_and_plain_words():
    days = workouts(days=365)
    trained = int((days["exercise_minutes"] > 0).sum())
    facts = rules_of(table_of(**days))[KEY].facts
    assert facts["low"] < -9 < facts["high"] < -8
    assert (facts["direction"], facts["nights"], facts["contrast"]) == (-1, 365, "40 min against 0 min")
    account = told(days)
    counts = f"{trained} nights with, {365 - trained} without"
    assert account.sentence == f"You fall asleep about 9 min sooner after a workout ({counts})."
    assert account.action == "Fit in about 40 min of exercise on more of your days."


def test_the_interval_holds_the_truth_about_nineteen_times_in_twenty():
    facts = [rules_of(table_of(**workouts(60, seed=seed)))[KEY].facts for seed in range(100)]
    assert 89 <= sum(fact["low"] <= -9 <= fact["high"] for fact in facts) <= 99


def test_the_picture_agrees_with_the_sentence_where_weekends_and_gaps_hide_the_effect():
    random = np.random.default_rng(0)
    weekend = np.isin(np.arange(280) % 7, (4, 5))
    drank = random.random(280) < 0.15 + 0.6 * weekend
    asleep = 400 + 100 * weekend - 30 * drank + random.normal(0, 15, 280)
    assert asleep[drank].mean() > asleep[~drank].mean()
    days = {"tag_alcohol": np.where(random.random(280) < 0.2, np.nan, drank), "sleep_minutes": asleep}
    account = told(days, "tag:alcohol:sleep_minutes")
    minutes, *nights = map(int, re.findall(r"\d+", account.sentence))
    sober, drinking = account.picture.groups
    assert minutes == pytest.approx(30, abs=6)
    assert np.mean(sober.values) - np.mean(drinking.values) == pytest.approx(minutes, abs=0.5)
    assert [len(sober.dates), len(drinking.dates)] == nights


def test_the_context_where_an_effect_is_stronger_is_named():
    days = workouts(days=300, gain=4)
    days["sleep_latency_minutes"] -= 10 * (days["exercise_minutes"] > 0) * np.isin(np.arange(300) % 7, (4, 5))
    labels = [row[0] for row in told(days).tables[0].rows]
    assert "Friday and Saturday nights (stronger)" in labels
    assert "The night before: no clear difference" in labels


def test_a_harm_of_the_same_change_is_told_to_the_coach():
    days = workouts()
    days["awake_minutes"] = 20 + days["exercise_minutes"] / 3 + np.random.default_rng(5).normal(0, 4, 150)
    account = told(days)
    assert account.tables[-1].rows[0][::3] == ["Time awake in the night", "Worse"]
    assert "worse time awake in the night" in account.why_sure
    assert [name for name, _ in account.other_outcomes["Worse"]] == ["Time awake in the night"]


def test_the_evidence_says_what_was_and_was_not_adjusted_for():
    random = np.random.default_rng(5)
    days = workouts() | {"stress": random.integers(1, 6, 150), "tag_alcohol": random.random(150) < 0.3}
    statistics = dict(told(days).statistics)
    assert statistics["Adjusted for"].endswith("stress, alcohol")
    assert "caffeine" in statistics["Not recorded, so not adjusted for"]
    assert "alcohol" not in statistics["Not recorded, so not adjusted for"]
    assert {"stress", "tag:alcohol"} < set(rules_of(table_of(**days))[KEY].metrics)


def test_a_target_is_in_the_members_units_and_a_leads_words_stay_text():
    random = np.random.default_rng(0)
    room = random.choice([20, 24], 100)
    days = {"bedroom_temp_c": room, "awake_minutes": 3 * room + random.normal(0, 3, 100)}
    choices = {"bedroom_temp": Choice(action="Try {target} {0.__class__}")}
    assert told(days, "bedroom_temp:awake_minutes", Units(True), choices).action == "Try 68 °F {0.__class__}"


def test_a_title_names_the_change_and_not_the_habit():
    drank = np.random.default_rng(0).random(100) < 0.4
    days = {"tag_alcohol": drank, "hrv_ms": np.random.default_rng(1).normal(50 - 10 * drank, 4)}
    assert told(days, "tag:alcohol:hrv_ms").title == "No alcohol: higher HRV"


@pytest.mark.parametrize(
    ("note", "loss"),
    [("coffee", 9), ("drank_coffee", 9), ("ate_late", 9), ("stressful_day", 9), ("worked_out", -9)],
)
def test_sleep_cycles_usual_notes_are_tested_in_their_safe_direction_only(note, loss):
    random = np.random.default_rng(0)
    noted, usual = random.random(100) < 0.4, random.normal(75, 5, 100)
    safe, unsafe = (
        rules_of(table_of(**{f"tag_{note}": noted}, sleep_quality_pct=usual - way * loss * noted))
        for way in (1, -1)
    )
    assert list(safe) == [f"tag:{note}:sleep_quality_pct"]
    assert not unsafe


@pytest.mark.parametrize(("amounts", "action"), [((0, 3), "Have more evenings"), ((5, 9), "At your level")])
def test_a_heavy_drinker_is_sent_to_a_doctor_and_never_told_to_stop(amounts, action):
    random = np.random.default_rng(0)
    drinks = random.choice(amounts, 100)
    days = {"alcohol_drinks": drinks, "resting_hr": random.normal(55 + 2 * drinks, 2)}
    assert told(days, "alcohol:resting_hr").action.startswith(action)
    target = rule_target(rules_of(table_of(**days))["alcohol:resting_hr"].facts)
    assert (target is None) == (min(amounts) == 5)


@pytest.mark.parametrize("seed", range(12))
def test_the_averages_in_the_picture_differ_by_the_number_in_the_sentence(seed):
    account = told(workouts(seed=seed))
    trained, rested = (int(g["average"].split()[0]) for g in chart_of(account.picture, Units())["groups"])
    assert f"about {rested - trained} min sooner" in account.sentence
