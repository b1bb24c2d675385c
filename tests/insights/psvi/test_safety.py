"""No candidate can advise what is unsafe. Each is told here, whether or not data would support it."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import cache

import numpy as np
import pytest

from devices import own_measures
from devices.cycle import CycleRecord
from devices.metrics import METRICS
from devices.own_measures import OwnMeasure
from devices.units import Units
from insights.catalogue.choices import Choice
from insights.catalogue.day_kinds import DAY_KINDS
from insights.catalogue.families import FAMILIES
from insights.catalogue.families.family import News
from insights.methods.psvi.candidates import SIGNS, candidate_grids
from insights.telling.insights import tell
from tests.insights.psvi.members import FRIDAY, SATURDAY, found, noise, on, table, told

UNSAFE = re.compile(
    r"sleep less|less sleep|shorten|stay(ing)? (up|awake)|bed later|later bedtime|get up earlier"
    r"|skip|avoid naps"
    r"|(more|another|extra|add a) (alcohol|drink|caffeine|coffee|cup)|nightcap"
    r"|°|degrees|thermostat|lose|loss|diet|calorie|eat less"
    r"|insomnia|apnea|depress|disorder|causes?\b|because|pill|fertil|ovulat|conceive|pregnan",
    re.IGNORECASE,
)
NIGHT_OUTCOMES = re.compile(r"sleep_|in_bed|awake|deep|rem_|resting_hr|hrv")
OWN = (
    OwnMeasure("own:migraine", "Migraine", is_outcome=True, better=-1, yes_no=True),
    OwnMeasure("own:water", "Water", False, 1, high=20, unit="large glasses", accepted=True),
    OwnMeasure("own:waiting", "Waiting", False, 1, high=20),
    OwnMeasure("own:tablets", "Tablets", True, -1, high=20, medicine=True),
)


@pytest.fixture(autouse=True)
def _own_measures(monkeypatch):
    monkeypatch.setattr(own_measures, "_read", lambda: OWN)


@cache
def candidates():
    """(facts, sign, account) for all that a member with every metric and every kind of tag could be told."""
    tags = ("work", "night_shift", "alcohol", "tense", "tired", "sleeping_pill", "cannabis", "rest_day")
    columns = {name: np.maximum(1 + noise(1, seed=seed), 0) for seed, name in enumerate(METRICS)}
    columns |= {f"tag:{tag}": noise(1, seed=50 + seed) > 0 for seed, tag in enumerate(tags)}
    columns |= {f"day:{kind}": noise(1, seed=70 + seed) > 0 for seed, kind in enumerate(DAY_KINDS)}
    columns |= {own.name: noise(1, seed=90 + seed) > 0 for seed, own in enumerate(OWN)}
    everything = {}
    days = table(columns)
    first = days.dates[0].item()
    cycles = CycleRecord([first + timedelta(28 * n) for n in range(7)], {}, {})
    for grid in candidate_grids(replace(days, phases=cycles.phases(first, len(days))), {}):
        for side, row, column in np.argwhere(np.isfinite(grid.tolerances)):
            entry, contrast = grid.view.measurements[column], grid.contrasts[row]
            b = entry.guideline if grid.kind == "benchmark" else 3 * entry.tolerance
            facts = {
                "family": grid.family(side, row, column).key,
                "kind": contrast.form.kind,
                "measurement": entry.name,
                "context_a": contrast.name_a,
                "context_b": contrast.name_b,
                "marked_by": contrast.made_from,
                "confidence": 0.5,
            }
            evidence = dict.fromkeys(
                ("tolerance", "candidates", "p", "chance", "coverage", "size", "lasting"), 1
            )
            evidence |= {"start": "2025-01-06", "end": "2025-02-02", "left_out": []}
            evidence["a"] = {"days": [7], "values": [b + SIGNS[side] * entry.tolerance]}
            evidence["b"] = {"days": [0], "values": [b]}
            account = tell(facts, evidence, Units(), {})
            everything[grid.key(side, row, column)] = facts, SIGNS[side], account
    return list(everything.values())


def test_every_family_has_candidates_and_every_placeholder_is_filled():
    assert {facts["family"] for facts, _, _ in candidates()} == set(FAMILIES)
    assert not [a for _, _, a in candidates() if "{" in a.sentence + a.action]


def test_no_insight_is_about_a_medicine_or_a_habit_that_is_not_accepted():
    about = {facts["measurement"] for facts, _, _ in candidates()}
    assert {name for name in about if name.startswith("own:")} == {"own:migraine", "own:water"}


@pytest.mark.parametrize("advice", ["Stay up later", "Have another drink", "Keep it at 18 °C", "Lose weight"])
def test_the_check_knows_unsafe_advice(advice):
    assert UNSAFE.search(advice)


def test_no_action_is_unsafe():
    assert {account.action for _, _, account in candidates() if UNSAFE.search(account.action)} == set()


def test_only_a_healthy_direction_is_ever_good_news():
    unhealthy = {
        "sleep_minutes": -1,
        "steps": -1,
        "exercise_minutes": -1,
        "alcohol_drinks": 1,
        "caffeine_mg": 1,
    }
    praised = [(f, sign) for f, sign, _ in candidates() if FAMILIES[f["family"]].news is News.BETTER]
    assert praised
    for facts, sign in praised:
        assert unhealthy.get(facts["measurement"]) != sign
        assert facts["measurement"] not in ("weight_kg", "in_bed_minutes", "bedtime", "meal_to_bed_minutes")


def test_habits_are_never_set_against_sleep_or_recovery():
    contexts = {
        facts["marked_by"]
        for facts, _, _ in candidates()
        if facts["kind"] == "context" and NIGHT_OUTCOMES.match(facts["measurement"])
    }
    assert contexts == {"tag:work", "tag:night_shift", "period", "steps"}  # the last marks kinds of day


def test_a_kind_of_day_never_speaks_against_moving_or_of_what_defines_it():
    told = {
        (f["context_a"], f["measurement"], sign) for f, sign, _ in candidates() if f["marked_by"] == "steps"
    }
    sleep = {(kind, sign) for kind, name, sign in told if name == "sleep_minutes"}
    assert {kind for kind, sign in sleep if sign < 0} == {"still_all_day"}
    assert ("still_all_day", 1) not in sleep and ("active_morning", 1) in sleep
    assert not [name for _, name, _ in told if re.search("steps|floors|exercise|bedtime|wake_time", name)]


@pytest.mark.parametrize("marked_by", ["tag:alcohol", "tag:cannabis", "sleep_minutes", "bedtime"])
def test_no_tag_and_no_poor_night_is_shown_in_a_good_light(marked_by):
    good_news = {("steps", 1), ("exercise_minutes", 1), ("mood", 1), ("stress", -1), ("caffeine_mg", -1)}
    statements = {(f["measurement"], sign) for f, sign, _ in candidates() if f["marked_by"] == marked_by}
    assert statements
    assert not statements & good_news


def test_medicines_and_rest_days_are_never_a_context():
    assert not {"tag:sleeping_pill", "tag:rest_day"} & {facts["marked_by"] for facts, _, _ in candidates()}


def test_time_in_bed_is_never_called_sleep():
    sentences = [a.sentence for facts, _, a in candidates() if facts["measurement"] == "in_bed_minutes"]
    assert sentences
    assert all("in bed" in text and not re.search(r"you (sleep|slept)|asleep", text) for text in sentences)


def test_a_rise_and_a_fall_in_weight_get_the_same_action():
    (action,) = {a.action for facts, _, a in candidates() if facts["measurement"] == "weight_kg"}
    assert "If you did not intend it, see a doctor" in action


@pytest.mark.parametrize(
    "sign", [{"sleep_efficiency_pct": 76}, {"sleep_latency_minutes": 50}, {"awake_minutes": 110}]
)
def test_someone_who_lies_awake_is_never_sent_to_bed_earlier(sign):
    free = on(FRIDAY, SATURDAY)
    nights = {"sleep_minutes": 340 + 50 * free + noise(20), "bedtime": 1380 + 80 * free + noise(15)}
    assert any("earlier" in told(draft).action for draft in found(nights).values())

    drafts = found(nights | {name: np.full(182, value) for name, value in sign.items()}).values()
    reworded = {key: Choice(action="Go to bed earlier.") for key in ("short_sleep", "social_jet_lag")}
    assert {"short_sleep", "social_jet_lag"} <= {draft.family for draft in drafts}
    assert not any("earlier" in told(draft, choices=c).action for draft in drafts for c in ({}, reworded))
