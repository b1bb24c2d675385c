import numpy as np
import pytest

from benchmarks.rules.offline import claims, mine
from tests.insights.rules.members import rules_of, table_of

ROSTERS = {
    "four on, four off": "11110000",
    "one week in three": "1" * 7 + "0" * 14,
    "one week in four": "1" * 7 + "0" * 21,
    "two weeks in six": "1" * 14 + "0" * 28,
    "two, two, three": "11001110011000",
    "two runs in four weeks": "1111000000011100000000000000",
}
MEMBERS = 20


def shift_workers(roster, days, minutes_lost_a_cup):
    """Nobody tags their shifts, which bring two more cups and cost 100 minutes of sleep."""
    random = np.random.default_rng(0)
    tables = {}
    for member in range(MEMBERS):
        shift = np.array(list(roster), int)[(np.arange(days) + random.integers(42)) % len(roster)]
        cups = random.integers(0, 4, days) + 2 * shift
        asleep = random.normal(440 - 100 * shift - minutes_lost_a_cup * cups, 35)
        tables[str(member)] = table_of(caffeine_mg=90 * cups, sleep_minutes=asleep)
    return tables


@pytest.mark.parametrize("days", [90, 180])
@pytest.mark.parametrize("roster", ROSTERS.values(), ids=ROSTERS)
def test_shifts_that_bring_coffee_and_short_sleep_do_not_blame_the_coffee(roster, days):
    assert len(claims(mine(shift_workers(roster, days, 0)))) <= 0.1 * MEMBERS


@pytest.mark.parametrize("roster", ROSTERS.values(), ids=ROSTERS)
def test_what_coffee_really_does_to_a_shift_worker_is_still_found(roster):
    assert len(claims(mine(shift_workers(roster, 180, 12)))) >= 0.8 * MEMBERS


def test_a_workout_on_every_other_day_is_no_roster():
    trained = np.arange(180) % 2
    latency = np.random.default_rng(0).normal(30 - 9 * trained, 4)
    assert rules_of(table_of(exercise_minutes=40 * trained, sleep_latency_minutes=latency))
