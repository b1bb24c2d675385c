from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devices.daytable import day_table
from devices.units import Units
from insights.catalogue.levers import LEVERS, lever_of
from insights.catalogue.outcomes import BETTER
from insights.catalogue.priorities import weights
from insights.catalogue.topics import topic_of
from insights.methods.plan import Advice, Situation, make_plan
from insights.methods.plan.moves import Do
from insights.telling.plan import gain_words, step_words

WEDNESDAY, FRIDAY = date(2026, 3, 4), date(2026, 3, 6)
LATENCY, HEART = "sleep_latency_minutes", "resting_hr"


def at(hour, day=WEDNESDAY):
    return datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(hours=hour)


def situation(hour, values=None, last=None, synced=None, day=WEDNESDAY, week=None, rostered=False):
    """Bed is at 22:30. What has a value synced just now, unless `synced` gives the hour."""
    values = values or {}
    days = day_table([day - timedelta(back) for back in range(7, -1, -1)], [*(week or [{}] * 7), {}])
    as_of = dict.fromkeys(values, at(hour if synced is None else synced, day))
    last = {name: at(when, day) for name, when in (last or {}).items()}
    return Situation(at(hour, day), at(22.5, day), days, values, last, as_of, rostered)


def rule(key, target, gain=10, outcome=LATENCY, worse=None, contexts=(), others=(), id=None):
    """Moving from `worse` to `target` gains `gain`, give or take 40%."""
    lever = lever_of(key, 1)
    worse = worse if worse is not None else 0 if lever.healthy > 0 else target + 100
    less, more = sorted([worse, target])
    effect = gain * lever.healthy * BETTER[outcome]
    facts = {"effect": effect, "low": effect - 0.4 * gain, "high": effect + 0.4 * gain, "probability": 1}
    facts |= {"nights": 100, "more": {"mean": more}, "less": {"mean": less}}
    evidence = {"good": 15, "contexts": list(contexts), "other_outcomes": list(others)}
    return Advice(id or key, topic_of(lever.habit).key, lever, target, outcome, facts, evidence)


def said(advice, today, priorities=None):
    steps = make_plan(advice, today, weights(priorities or {})).steps
    return [step_words(step.advice.lever, step.move, today.now, ZoneInfo("UTC"), Units()) for step in steps]


def test_steps_come_in_order_of_time():
    advice = [rule("bedroom_temp", 18, worse=21), rule("exercise", 30), rule("late_caffeine", 0)]
    assert said(advice, situation(9, {"exercise_minutes": 10})) == [
        "Last coffee by 13:30",
        "20 min more of exercise before 19:30",
        "Bedroom to 18 °C at 21:30",
    ]


def test_a_missed_step_is_dropped_and_the_next_best_comes_in():
    keys = {"late_caffeine": 0, "alcohol": 0, "screens": 60, "stress": 2, "bedroom_temp": 18}
    advice = [rule(key, target, gain=20 - place) for place, (key, target) in enumerate(keys.items())]
    assert said(advice, situation(16)) == [
        "Start winding down at 22:00",
        "No more caffeine today",
        "No alcohol today",
        "Keep screen time to 1 h today",
    ]
    after_coffee = said(advice, situation(16, {"caffeine_mg": 95}, last={"caffeine_mg": 15.5}))
    assert "No more caffeine today" not in after_coffee and "Bedroom to 18 °C at 21:30" in after_coffee


def test_a_goal_wins_its_step_a_place_in_a_full_plan():
    keys = {"late_caffeine": 0, "alcohol": 0, "screens": 60, "stress": 2}
    advice = [*(rule(key, target, gain=20) for key, target in keys.items())]
    advice.append(rule("bedroom_temp", 18, gain=0.5, outcome="hrv_ms"))
    for goals, placed in (([], False), (["hrv_ms"], True), (["bedroom_temp_c"], True)):
        steps = make_plan(advice, situation(16), {}, goals).steps
        assert ("bedroom_temp" in [step.advice.id for step in steps]) == placed


def test_what_has_not_synced_is_not_taken_for_undone():
    advice = [rule("steps", 9000, worse=4000)]
    assert said(advice, situation(17, {"steps": 6000})) == ["Another 3,000 steps before 21:30"]
    for today in (situation(17, {"steps": 6000}, synced=11), situation(17)):
        assert said(advice, today) == ["9,000 steps in all by 21:30, if you are not there yet"]
    assert said([rule("week_exercise", 140)], situation(9))[0].startswith("20 min of exercise in all")


def test_with_little_time_left_a_step_shrinks_and_so_does_its_gain():
    (step,) = make_plan([rule("exercise", 60, gain=12)], situation(19.25, {"exercise_minutes": 0}), {}).steps
    assert (step.move.amount, step.gain.size) == (15, pytest.approx(3))
    assert not said([rule("exercise", 60)], situation(19.45))


def test_nobody_is_told_to_go_without_dinner_or_without_a_nap_on_shifts():
    assert not said([rule("meal_to_bed", 180)], situation(20))
    assert make_plan([rule("meal_to_bed", 180)], situation(20, last={"meal": 19}), {}).done
    assert not said([rule("naps", 0), rule("steady_bedtime", 30)], situation(9, rostered=True))


def test_overlapping_levers_count_once_and_separate_ones_add():
    advice = [
        rule("caffeine", 95, 6),
        rule("late_caffeine", 0, 10),
        rule("exercise", 30, 5),
        rule("steps", 9000, 4),
    ]
    plan = make_plan(advice, situation(9), {})
    assert [step.advice.id for step in plan.steps] == ["late_caffeine", "exercise"]
    assert (
        gain_words(plan.gains[0], Units()) == "falling asleep about 15 min sooner (likely 11 min to 19 min)"
    )


def test_the_members_priorities_decide_between_outcomes():
    advice = [rule("exercise", 30, 10, LATENCY), rule("steps", 9000, 3, HEART)]
    assert "exercise" in said(advice, situation(9), {"falling_asleep": "high", "recovery": "low"})[0]
    assert "steps" in said(advice, situation(9), {"falling_asleep": "low", "recovery": "high"})[0]


def test_a_step_whose_harm_outweighs_its_gain_for_this_member_is_left_out():
    advice = [rule("exercise", 30, 10, others=[{"outcome": HEART, "effect": 3, "low": 2, "high": 4}])]
    assert said(advice, situation(9), {"falling_asleep": "high"})
    assert not said(advice, situation(9), {"falling_asleep": "low", "recovery": "high"})


def test_three_measures_of_waking_in_the_night_count_as_one():
    echoes = [
        {"outcome": "awakenings", "low": -0.3, "high": -0.1},
        {"outcome": "sleep_efficiency_pct", "low": 1, "high": 3},
    ]
    alone, echoed = (
        make_plan([rule("exercise", 30, 30, "awake_minutes", others=others)], situation(9), {}).steps[0].worth
        for others in ([], echoes)
    )
    assert alone == echoed


def test_every_outcome_belongs_to_a_priority():
    assert weights({}).keys() == BETTER.keys()


def test_a_rule_is_matched_to_the_live_context():
    strata = [
        {"bins": [0, 0], "effect": -12, "p": 0.001, "nights": 64},
        {"bins": [1, 1], "effect": 1, "p": 0.8, "nights": 36},
    ]
    advice = [rule("exercise", 30, 10, contexts=[{"name": "weekend", "strata": strata}])]
    (step,) = make_plan(advice, situation(9), {}).steps
    assert (step.gain.size, step.gain.margin) == (12, 5)
    assert not said(advice, situation(9, day=FRIDAY))


amounts = st.integers(0, 30_000) | st.integers(0, 30)
habits = sorted({lever.habit for lever in LEVERS})


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.sampled_from(LEVERS), amounts, st.sampled_from(sorted(BETTER))), max_size=8),
    st.integers(4 * 60, 28 * 60),
    st.dictionaries(st.sampled_from(habits), amounts),
    st.dictionaries(st.sampled_from(["meal", "caffeine_mg"]), st.integers(4, 24)),
    st.booleans(),
)
def test_no_plan_holds_an_unapproved_unsafe_or_past_action(approved, minute, values, last, rostered):
    advice = [
        rule(lever.key, target, outcome=outcome, worse=target - lever.healthy * 50, id=number + 1)
        for number, (lever, target, outcome) in enumerate(approved)
    ]
    today = situation(minute / 60, values, last, rostered=rostered)
    plan = make_plan(advice, today, {})
    assert len(plan.steps) <= 4 and len({step.advice.topic for step in plan.steps}) == len(plan.steps)
    for step in plan.steps:
        move, habit, target = step.move, step.advice.lever.habit, step.advice.target
        assert step.advice in advice and move.at >= today.now
        assert step_words(step.advice.lever, move, today.now, ZoneInfo("UTC"), Units())
        assert not step.gain or 0 < step.gain.size <= 10
        if move.do in (Do.ADD, Do.REACH):
            assert habit in ("steps", "exercise_minutes") and 0 < move.amount <= target + 4
            assert habit == "steps" or (move.amount <= 150 and move.at <= at(19.5))
        elif move.do is Do.KEEP_UNDER:
            assert move.amount <= min(target, {"alcohol_drinks": 2, "caffeine_mg": 400}.get(habit, target))
            assert "caffeine" not in habit or not move.amount or move.at <= at(13.5)
        elif move.do is Do.SET:
            assert move.amount >= {"bedroom_temp_c": 16, "bedroom_humidity_pct": 30}[habit]


def test_steps_are_not_asked_for_after_midnight_when_they_count_for_tomorrow():
    advice = [rule("steps", 4000)]
    evening, small_hours = (replace(situation(hour), bed=at(30)) for hour in (18, 24.5))
    assert said(advice, evening) == ["4,000 steps in all by 00:00, if you are not there yet"]
    assert said(advice, small_hours) == []
