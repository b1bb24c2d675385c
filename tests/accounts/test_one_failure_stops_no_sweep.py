from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.leases import LeaseLost
from accounts.models import Member, Refit
from accounts.sweeps import sweep
from tests.real_parts import eventually


def test_the_members_after_one_who_fails_are_still_served(practice, caplog):
    first, *rest = Member.objects.all()
    served = []

    def work(member):
        if member == first:
            raise KeyError
        served.append(member)

    sweep(Member.objects.all(), work)
    assert rest and served == rest and f"member {first.pk}" in caplog.text


def test_a_turn_that_is_over_claims_nothing_more(db):
    for pk in (1, 2):
        Refit.objects.create(pk=pk, asked_at=timezone.now())
    sweep(Refit.claim_each(Refit.objects.all()), lambda row: None, seconds=-1)
    assert sorted(Refit.objects.values_list("attempts", flat=True)) == [0, 1]


def test_a_long_step_renews_its_lease_and_learns_when_it_is_lost(transactional_db, monkeypatch):
    monkeypatch.setattr(Refit, "LEASE", timedelta(seconds=0.2))
    Refit.objects.create(asked_at=timezone.now())
    owed = Refit.claim(Refit.objects.all())
    first = owed.free_at
    with pytest.raises(LeaseLost), owed.kept_renewed():
        eventually(lambda: Refit.objects.get().free_at > first)
        Refit.objects.update(free_at=timezone.now() + timedelta(hours=1))  # another worker
