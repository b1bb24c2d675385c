import re

import numpy as np
import pytest

from insights.catalogue.levers import LEVERS_BY_KEY
from insights.catalogue.targets import insight_target, safe_target
from insights.catalogue.worth import card_worth
from tests.insights.psvi.members import FRIDAY, MONDAY, SATURDAY, SUNDAY, found, latest, noise, on, told


def actions(columns, kind=None):
    drafts = found(columns, kind).values() if kind else found(columns).values()
    assert drafts
    return {told(draft).action for draft in drafts}


@pytest.mark.parametrize(
    "columns",
    [
        {"steps": 11_000 + noise(500)},
        {"steps": 7500 + 9000 * on(SATURDAY, SUNDAY) + noise(500)},
        {"exercise_minutes": 10 + 90 * on(SATURDAY, SUNDAY)},
        {"sleep_minutes": 435 + 50 * on(FRIDAY, SATURDAY) + noise(10)},
        {"resting_hr": 66 - 6 * latest(28) + noise(1)},
        {"bedtime": 1430 - 70 * latest(28) + noise(10)},
        {"mood": 3 + on(SATURDAY, SUNDAY) + noise(0.2)},
    ],
)
def test_good_news_and_harmless_patterns_ask_for_nothing(columns):
    assert actions(columns) == {""}


@pytest.mark.parametrize("usual", [1500, 3800, 5600])
def test_the_aim_is_what_the_walk_adds(usual):
    (draft,) = found({"steps": np.full(182, usual)}, "benchmark").values()
    minutes, aim = re.search(r"(\d+)-minute walk.* at least ([\d,]+) steps", told(draft).action).groups()
    assert int(aim.replace(",", "")) == usual + 100 * int(minutes) <= 7000
    assert insight_target(draft.facts, draft.evidence).value == usual + 100 * int(minutes)


@pytest.mark.parametrize(
    ("asleep", "step"),
    [(395, "25 min earlier"), (365, "30 min earlier.*other 25 min"), (300, "an hour more.*see a doctor")],
)
def test_the_shorter_the_nights_the_more_is_asked(asleep, step):
    (action,) = actions({"sleep_minutes": np.full(182, asleep)}, "benchmark")
    assert re.search(step, action)


def test_a_short_sleeper_on_untagged_shifts_is_not_sent_to_bed_earlier():
    bedtimes = np.where(noise(1) > 0.5, 480, 1380)
    asked = actions({"sleep_minutes": np.full(182, 365), "bedtime": bedtimes})
    assert any("shifts" in action for action in asked)
    assert not any("earlier" in action for action in asked)


def test_five_kilos_lost_is_a_question_for_a_doctor_and_one_good_day_is_none():
    (action,) = actions({"weight_kg": 86 - 4.8 * latest(42) + noise(0.2)})
    assert "a large change for your weight. If you did not intend it, see a doctor" in action
    assert not any(map(str.isdigit, action))  # it is shown to someone who hides their weight
    assert actions({"awake_minutes": 70 - 30 * on(MONDAY) + noise(3)}) == {""}


@pytest.mark.parametrize(
    ("outcome", "effect", "card"),
    [("resting_hr", 0.3, False), ("resting_hr", 4, True), ("energy", -0.1, False), ("energy", -0.4, True)],
)
def test_an_effect_too_small_to_matter_makes_no_card(outcome, effect, card):
    assert bool(card_worth({"lever": "alcohol", "outcome": outcome, "effect": effect}, {})) is card


def test_nobody_is_asked_to_walk_who_cycles_or_has_begun_to_already():
    assert actions({"steps": 5000 + noise(300), "exercise_minutes": 50 + noise(5, seed=3)}) == {""}
    steps = 5000 + 4000 * on(SATURDAY, SUNDAY) + 3500 * latest(42) + noise(300)
    assert actions({"steps": steps}, "weekday") == {""}


def test_nobody_is_asked_to_keep_to_a_sip_of_coffee():
    caffeine = LEVERS_BY_KEY["caffeine"]
    assert [safe_target(caffeine, mg, 200).value for mg in (10, 95)] == [0, 95]
