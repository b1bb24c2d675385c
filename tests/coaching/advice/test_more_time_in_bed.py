from datetime import timedelta

import numpy as np
import pytest

from coaching.advice.gate import open_advice
from coaching.intake.services import save_intake
from coaching.trials.selectors.proposals import design, offered
from coaching.trials.selectors.stretch import Stretch
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice
from tests.coaching.review.desk import decide, rule
from tests.practice import LAST_DAY, give_days


@pytest.fixture
def athlete(practice):
    """She loses 40 minutes of each late hour, is fresher after long nights, and sore after hard days."""
    random, days, asleep, load = np.random.default_rng(0), {}, 420, 0
    for back in range(90, -1, -1):
        felt = {"energy": 3 + (asleep - 420) / 50, "soreness": 2 + load / 400}
        late, load = random.normal(0, 50), int(random.choice([0, 200, 500, 800]))
        asleep = round(420 - late * 2 / 3 + random.normal(0, 15))
        days[LAST_DAY - timedelta(back)] = {
            **{name: int(np.clip(round(random.normal(level, 0.5)), 1, 5)) for name, level in felt.items()},
            "bedtime": round(1430 + late) % 1440,
            "sleep_minutes": asleep,
            "training_load": load,
        }
    give_days(practice.member, days)
    accept_catalogue(lead=practice.lead)
    assert not mine_practice().failed
    return practice


def approve(practice, finding):
    decide(practice, finding, when="at_once")


def levers(practice):
    return set(practice.member.findings.filter(type="rule", standing=True).values_list("topic", flat=True))


@pytest.mark.parametrize("answers", [{"lies_awake": True}, {"work": "shifts"}])
def test_an_intake_ends_rules_advice_and_experiments_that_add_time_in_bed(athlete, answers):
    assert levers(athlete) == {"sleep", "bedtime", "training_load"}
    stale = rule(athlete, "bedtime")
    for lever in ("sleep", "training_load"):
        approve(athlete, rule(athlete, lever))
    assert open_advice(athlete.member).count() == 2
    save_intake(member=athlete.member, answers=answers)
    approve(athlete, stale)
    assert [advice.lever for advice in open_advice(athlete.member)] == ["training_load"]
    assert not athlete.member.recommendations.filter(lever="bedtime").exists()
    assert not any(lever.adds_time_in_bed for lever in offered(athlete.member, athlete.coach))
    mine_practice()
    assert levers(athlete) == {"training_load"}


def test_each_new_lever_can_be_put_to_an_experiment(athlete):
    def target(lever, outcome):
        return design(athlete.member, athlete.coach, LEVERS_BY_KEY[lever], outcome).target.value

    assert 430 <= target("sleep", "energy") <= 470
    assert 1370 <= target("bedtime", "sleep_minutes") <= 1410
    assert 200 <= target("training_load", "soreness") <= 500


def test_a_trial_joins_each_day_to_the_feeling_after_it_even_on_its_last_day(practice):
    give_days(practice.member, {LAST_DAY - timedelta(3 - n): {"energy": n + 1} for n in range(4)})
    stretch = Stretch(practice.member, LAST_DAY - timedelta(3), LAST_DAY - timedelta(1))
    assert stretch.nights("energy").tolist() == [2, 3, 4]


def test_a_coach_sets_a_bedtime_as_a_time_of_day(athlete):
    finding = rule(athlete, "bedtime")
    assert "A safe target" in decide(athlete, finding, when="at_once", target="21:00")
    decide(athlete, finding, when="at_once", target="00:05")
    (advice,) = open_advice(athlete.member)
    assert advice.target == 24 * 60 + 5 and "in bed by 00:05" in advice.action
