"""Floors on seeded cohorts. A careful regression finds about 18% in the plain world and 28% in the rough."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.real_people import cohort, scorer
from benchmarks.rules import offline
from benchmarks.rules.people import prediction_errors
from benchmarks.tables import as_tables
from cairn.demo.simulation import simulate
from tests.reference import reference


def scored(world, seeds, mine=offline.mine):
    cohorts = [simulate(world, seed) for seed in seeds]
    claimed = [(rule in c.truth, p) for c in cohorts for rule, p in offline.claims(mine(c.tables)).items()]
    true, stated = np.array(claimed).T
    return true.sum() / sum(len(cohort.truth) for cohort in cohorts), 1 - true.mean(), 1 - stated.mean()


def test_three_months_show_most_true_effects_with_honest_probabilities():
    found, false, expected_false = scored(offline.PLAIN, range(200, 204))
    assert found > 0.57
    assert false < 0.1
    assert false == pytest.approx(expected_false, abs=0.03)


def test_heavy_tails_steps_odd_weekends_and_new_devices_do_not_break_it():
    found, false, _ = scored(offline.ROUGH, [200, 201])
    assert found > 0.65
    assert false < 0.1


def test_a_member_alone_needs_no_practice():
    found, false, _ = scored(replace(offline.PRIVATE, days=180), [200], offline.mine_alone)
    assert found > 0.5
    assert false < 0.1


def test_a_year_alone_shows_slight_effects():
    found, false, _ = scored(replace(offline.SLIGHT, members=30), [200], offline.mine_alone)
    assert found > 0.42
    assert false < 0.1


@pytest.mark.parametrize(
    "world",
    [
        offline.ECHOES,
        replace(offline.NOTHING, roster="tagged"),
        replace(offline.NOTHING, roster="untagged"),
        replace(offline.NOTHING, weekends=((0, 3), (1, 3, 5), (4, 5, 6)), weekend_pull=2),
        replace(offline.NOTHING, drift=1.2, device_changes=1),
        replace(offline.NOTHING, reverse=0.7, unworn=0.25),
    ],
    ids=["echoes", "tagged roster", "untagged roster", "split weekends", "drift", "reverse causation"],
)
def test_nothing_is_found_where_nothing_is_there(world):
    assert len(offline.claims(offline.mine(simulate(world, 200).tables))) <= 0.1 * world.members


def test_looking_again_and_again_does_not_pile_up_false_rules():
    cohort = simulate(replace(offline.PLAIN, members=30, days=150), 200)
    offered = offline.ever_offered(cohort.tables, range(30, 151, 10))[-1]
    assert len(offered.keys() - cohort.truth) <= 0.15 * len(offered)
    assert len(offered) > 0.5 * len(cohort.truth)


@pytest.fixture(scope="module")
def pmdata():
    return as_tables(pd.read_csv(reference("cohorts", "pmdata", "days.csv")))


def test_real_people_show_alcohol_in_their_heart_rate_until_their_days_are_rotated(pmdata):
    real = [rule[1:] for rule in offline.claims(offline.mine(pmdata))]
    assert real.count(("tag:alcohol", "resting_hr", 1)) >= 2
    turned = [offline.claims(offline.mine(offline.placebo(pmdata, seed))) for seed in range(3)]
    assert sum(len(offline.across_placebo(claims)) for claims in turned) <= 4


def test_the_forecast_that_the_product_uses_beats_the_others_on_real_people(pmdata):
    errors = prediction_errors(dict(list(pmdata.items())[:4]))
    assert min(errors, key=errors.get) == "recent nights"


def test_most_of_a_real_team_have_a_rule_in_two_months_and_it_holds():
    reference("cohorts", "soccermon")
    days = cohort("soccermon/days.csv.gz")
    found = offline.claims(offline.mine(as_tables(scorer()["first_days"](days, 60))))
    score = scorer()["held_later"](pd.DataFrame(list(found), columns=scorer()["COLUMNS"]), days, 60)
    assert score["with_a_rule"] >= 0.85 and score["rules_each"] >= 2 and score["held"] >= 0.95
    turned = as_tables(scorer()["rotated"](days))
    assert len(offline.claims(offline.mine(turned))) <= 0.1 * len(turned)
