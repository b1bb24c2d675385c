from datetime import timedelta

import numpy as np
import pytest
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from devices.services.imports import undo
from insights.models.routines import Routine, RoutineModel
from insights.selectors import finding_text
from insights.services import routines
from insights.services.mining import mine_practice
from insights.services.routines import refresh_routine, train_routines
from tests.coaching.lists import needs_me
from tests.insights.routines.made_up import day_with, give_minutes, minutes
from tests.practice import LAST_DAY, give_days, share, signed_in

NO_ACTIVITY = EVERYTHING & ~Kind.ACTIVITY


def page(viewer, member):
    return signed_in(viewer).get(reverse("member_routine", args=[member.pk])).text


def routine_reasons(coach):
    return [r for standing in needs_me(coach) for r in standing.news if r.marks[0].startswith("routine:")]


def test_training_with_no_new_data_changes_nothing(practice):
    give_minutes(practice.member, minutes(10))
    refresh_routine(practice.member)
    train_routines()
    before = list(RoutineModel.objects.values()), list(Routine.objects.values())
    train_routines()
    assert (list(RoutineModel.objects.values()), list(Routine.objects.values())) == before

    give_minutes(practice.member, minutes(1, seed=1), LAST_DAY + timedelta(1))
    train_routines()
    old, new = RoutineModel.objects.order_by("pk")
    assert (old.weights, old.days, new.days, Routine.objects.get().model) == (None, 10, 11, new)


def test_someone_who_withdraws_during_the_training_is_not_in_its_model(practice, monkeypatch):
    give_minutes(practice.member, minutes(10))
    give_minutes(practice.other_member, minutes(10, seed=1))
    train = routines.train
    monkeypatch.setattr(
        routines, "train", lambda *given: share(practice.member, pooling=False) or train(*given)
    )
    train_routines()
    assert RoutineModel.objects.get().members == 1


@pytest.mark.parametrize("refusal", [{"pooling": False}, {"kinds": NO_ACTIVITY}])
def test_only_members_who_pool_their_activity_shape_the_model(practice, refusal):
    give_minutes(practice.member, minutes(10))
    train_routines()
    alone = bytes(RoutineModel.objects.get().weights)
    give_minutes(practice.other_member, minutes(10, seed=1))
    train_routines()
    assert RoutineModel.objects.last().members == 2

    share(practice.other_member, **refusal)
    train_routines()
    assert bytes(RoutineModel.objects.exclude(weights=None).get().weights) == alone
    share(practice.member, **refusal)
    train_routines()
    assert not RoutineModel.objects.exclude(weights=None).exists()


def test_a_member_sees_their_calendar_and_the_coach_only_what_is_shared(practice):
    member = practice.member
    batch = give_minutes(member, np.array([day_with((8, 60))] * 8))
    mine_practice()
    assert "28 June: Active morning" in page(practice.coach, member)

    share(member, kinds=NO_ACTIVITY, pooling=False)
    mine_practice()
    assert "Active morning" not in page(practice.coach, member)
    assert "28 June: Active morning" in page(member, member)

    undo(batch)
    mine_practice()
    assert "No kinds of day yet" in page(member, member)


def test_a_change_of_routine_reaches_the_coach_who_may_see_it(practice, time_machine):
    time_machine.move_to(LAST_DAY + timedelta(2))
    give_minutes(practice.member, np.vstack([minutes(35), minutes(14, total=3500, seed=1)]))
    mine_practice()
    [reason] = routine_reasons(practice.coach)
    assert "around 15 June" in reason.text and "down from" in reason.text
    assert "Routine changed" not in page(practice.member, practice.member)
    assert not routine_reasons(practice.other_coach)
    share(practice.member, kinds=NO_ACTIVITY)
    assert not routine_reasons(practice.coach)


def test_a_new_device_is_not_a_change_of_routine(practice):
    give_minutes(practice.member, minutes(35), LAST_DAY - timedelta(14))
    give_minutes(practice.member, minutes(14, total=3500, seed=1), source="garmin")
    assert refresh_routine(practice.member).changed_since is None


def test_kinds_of_day_are_contexts_but_never_for_what_defines_them(practice):
    random, member = np.random.default_rng(0), practice.member
    still = random.random(90) < 0.3
    give_minutes(
        member, np.array([day_with() if s else day_with(pottering=random.integers(60, 90)) for s in still])
    )
    latency = {
        LAST_DAY - timedelta(back): {"sleep_latency_minutes": round(random.normal(20 + 25 * s, 4))}
        for back, s in enumerate(still[::-1])
    }
    give_days(member, latency)
    mine_practice()
    [finding] = member.findings.filter(facts__context_a="still_all_day", standing=True)
    assert finding.facts["difference"] == pytest.approx(25, abs=3)
    assert finding.kinds == Kind.SLEEP | Kind.ACTIVITY
    assert finding_text(finding, {}).sentence.startswith("On days when you are mostly still")

    share(member, kinds=NO_ACTIVITY)
    mine_practice()
    assert not member.findings.filter(family="still_days", standing=True).exists()
