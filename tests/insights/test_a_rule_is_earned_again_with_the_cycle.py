import numpy as np

from accounts.kinds import USUAL
from cairn.demo.simulation.cycles import cycling
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_member, mine_practice
from tests.cairn.privacy.test_a_cycle_is_known_only_by_consent import DAYS, days_of
from tests.practice import give_days, share


def test_a_rule_that_the_phase_made_does_not_stay_at_the_lower_bar(practice):
    mia = practice.member
    give_days(mia, days_of(cycling(np.random.default_rng(5), DAYS, swing=2).columns))
    accept_catalogue(lead=practice.lead)
    share(mia, kinds=USUAL)
    mine_practice()
    rules = mia.findings.filter(standing=True, type="rule")  # no habit of hers does anything
    assert rules.exists()
    share(mia)
    mine_member(mia)
    assert not rules.exists()
