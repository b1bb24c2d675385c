import pytest

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Refit
from cairn.celery import SWEEP_SECONDS
from cairn.privacy import pooling
from cairn.privacy.erasure import erase
from insights.models import Prior
from insights.models.routines import RoutineModel
from insights.services.mining import mine_practice
from insights.services.routines import train_routines
from tests.insights.routines.made_up import give_minutes, minutes
from tests.practice import give_days, patterned_days, share


def learnt():
    """All that any version of the pooled models holds."""
    weights = RoutineModel.objects.exclude(weights=None).values_list("weights", flat=True)
    return [prior.data for prior in Prior.objects.order_by("pk") if prior.data], list(map(bytes, weights))


def join_the_pool(member, seed):
    give_days(member, patterned_days(60, seed=seed))
    give_minutes(member, minutes(10, seed=seed))
    train_routines()
    mine_practice()


@pytest.fixture
def without_mia(practice):
    """What the practice had learnt before she joined."""
    join_the_pool(practice.other_member, 1)
    before = learnt()
    join_the_pool(practice.member, 0)
    assert all(old[-1] != new[-1] for old, new in zip(before, learnt(), strict=True))
    return before


@pytest.mark.parametrize(
    "withdraw",
    [lambda m: share(m, pooling=False), lambda m: share(m, kinds=Kind(0)), lambda m: erase(member=m)],
    ids=["pooling", "kinds", "account"],
)
def test_the_next_sweep_leaves_the_models_as_if_she_had_never_joined(practice, without_mia, withdraw):
    withdraw(practice.member)
    pooling.refit_pooled()
    assert learnt() == without_mia and not Refit.objects.exists()
    assert SWEEP_SECONDS[pooling.refit_pooled.name] <= 10


def test_her_old_summary_is_not_pooled_when_mining_her_fails(practice, without_mia, monkeypatch):
    share(practice.member, kinds=Kind.BODY)
    monkeypatch.setattr("insights.services.study.summarise", lambda *args: 1 / 0)
    pooling.refit_pooled()
    assert learnt() == without_mia


def test_a_withdrawal_during_a_refit_gets_its_own(practice, without_mia, monkeypatch):
    def train_while_noa_withdraws():
        train_routines()
        share(practice.other_member, pooling=False)

    monkeypatch.setattr(pooling, "train_routines", train_while_noa_withdraws)
    share(practice.member, pooling=False)
    pooling.refit_pooled()
    (prior,), weights = learnt()
    assert not prior["pools"] and not weights


def test_only_taking_something_back_asks_for_a_refit(practice):
    share(practice.member)
    assert not Refit.objects.exists()
    share(practice.member, kinds=EVERYTHING & ~Kind.BODY)
    assert Refit.objects.all().delete()[0]
    share(practice.member)
    assert not Refit.objects.exists()
