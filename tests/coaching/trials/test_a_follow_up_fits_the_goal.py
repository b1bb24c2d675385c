from datetime import timedelta

import pytest
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from coaching.advice.selectors.outcomes import judged_by
from coaching.advice.selectors.plan_preview import own_preview
from coaching.goals.services import set_number
from coaching.trials.models import FollowUp
from coaching.trials.services.follow_ups import share_follow_up
from coaching.weight.services import hide_weight
from tests.coaching.trials.story import START, advise, go_to, read
from tests.practice import give_days, share


@pytest.fixture
def slimmer(mined, clock):
    set_number(member=mined.member, name="weight_kg", target=75, at_least=False, start=84)
    return mined


def walk(practice, clock, steps):
    advise(practice, "daily_steps")
    give_days(practice.member, {START - timedelta(n): {"steps": 3000} for n in range(1, 120)})
    day = {"weight_kg": 82.5} | ({"steps": steps} if steps else {})
    give_days(practice.member, {START + timedelta(n): day for n in range(28)})
    go_to(clock, 28 if steps else 36)
    return FollowUp.objects.get()


@pytest.mark.parametrize(
    ("steps", "verdict"), [(8000, "followed"), (3000, "not_followed"), (None, "too_early")]
)
def test_a_walk_for_a_weight_goal_is_judged_by_the_walking(slimmer, clock, steps, verdict):
    follow_up = walk(slimmer, clock, steps)
    assert (follow_up.verdict, follow_up.result["outcomes"]) == (verdict, [])
    page = read(slimmer.coach, reverse("follow_up", args=[follow_up.pk]))
    assert "The verdict is on the habit alone." in page and "<dd>82.5 kg</dd>" in page
    assert "Time asleep" not in page and "Settle it" not in page
    assert read(slimmer.coach, reverse("change_advice", args=[follow_up.parts.get().pk]))


def test_the_weight_beside_it_is_gone_when_hidden_or_withheld(slimmer, clock):
    follow_up = walk(slimmer, clock, 8000)
    share_follow_up(follow_up=follow_up, coach=slimmer.coach)
    path = reverse("follow_up", args=[follow_up.pk])
    assert "82.5 kg" in read(slimmer.member, path)
    hide_weight(member=slimmer.member, hidden=True)
    share(slimmer.member, kinds=EVERYTHING & ~Kind.BODY)
    for who in (slimmer.member, slimmer.coach):
        assert "The advice was followed" in read(who, path) and " kg" not in read(who, path)


def test_the_coach_is_told_beforehand_what_will_be_judged(slimmer):
    advice = advise(slimmer, "weekly_exercise")
    assert own_preview(advice).endswith("The verdict is on the habit alone.")
    assert judged_by(advise(slimmer, "dry_evenings")) == "resting_hr"
    slimmer.member.goals.create(text="Sleep better")
    assert own_preview(advice).endswith("on any change in sleep efficiency.")


def test_advice_from_a_finding_keeps_its_outcome(slimmer):
    advice = advise(slimmer, "daily_steps")
    advice.basis, advice.outcome = {"facts": {}}, "mood"
    assert judged_by(advice) == "mood"


def test_someone_with_no_wearable_is_followed_up_on_what_they_record(practice):
    give_days(practice.member, {START - timedelta(n): {"night_rating": 3} for n in range(1, 30)})
    assert judged_by(advise(practice, "dry_evenings")) == "night_rating"


@pytest.mark.parametrize(
    ("size", "words"), [(0.01, "About the same as was"), (0.4, "0.4 points higher than")]
)
def test_a_change_that_rounds_to_nothing_has_no_direction(slimmer, clock, size, words):
    follow_up, nights = walk(slimmer, clock, 8000), {"values": [], "dates": []}
    found = {"outcome": "energy", "effect": {"size": size, "margin": 0.5}}
    follow_up.result["outcomes"] = [found | dict.fromkeys(("earlier", "lead_up", "since"), nights)]
    follow_up.save()
    assert words in read(slimmer.coach, reverse("follow_up", args=[follow_up.pk]))
