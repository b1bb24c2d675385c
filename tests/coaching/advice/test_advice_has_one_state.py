from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse

from coaching.advice.selectors.sent import faded
from coaching.advice.services.sending import withdraw
from coaching.review.services.decisions import reject
from coaching.trials.models import FollowUp
from insights.models import Finding, Validation
from tests.coaching.review.desk import later, rule, topics
from tests.coaching.trials.story import START, advise, go_to, live, noon, plan, read
from tests.practice import LAST_DAY, give_days, signed_in


@pytest.fixture
def clock():
    with time_machine.travel(noon(LAST_DAY)) as traveller:
        yield traveller


def shown_everywhere(practice, advice, state, label):
    member, coach = practice.member, practice.coach
    pages = [
        (member, reverse("my_advice")),
        (member, reverse("recommendation", args=[advice.pk])),
        (coach, reverse("member_advice", args=[member.pk])),
    ]
    for reader, path in pages:
        assert f'<span class="badge">{label}</span>' in read(reader, path), path
    for reader in (member, coach):
        assert signed_in(reader).get(f"/api/v1/recommendations/{advice.pk}/").json()["state"] == state
        listed = signed_in(reader).get(f"/api/v1/members/{member.pk}/recommendations/").json()["results"]
        assert {each["id"]: each["state"] for each in listed}[advice.pk] == state


@pytest.mark.parametrize(("decision", "label"), [("retired", "Retired"), ("changed", "Replaced")])
def test_advice_that_is_over_says_so_and_takes_no_answer(mined, clock, decision, label):
    advice = advise(mined)
    shown_everywhere(mined, advice, "active", "Active")
    live(mined.member, [0] * 28)
    go_to(clock, 28)
    FollowUp.objects.get().parts.update(decision=decision)
    shown_everywhere(mined, advice, label.lower(), label)
    page = reverse("recommendation", args=[advice.pk])
    assert "try it" not in read(mined.member, page)
    assert advice.action not in read(mined.member, reverse("my_advice"))
    assert signed_in(mined.member).post(page, {"response": "trying"}).status_code == 409


@pytest.mark.parametrize("switch", ["alcohol", "alcohol:resting_hr"])
def test_a_switch_in_the_catalogue_takes_advice_out_of_the_plan_and_blames_no_data(mined, clock, switch):
    go_to(clock, 0)
    advice = mined.approve(mined.finding("rule"))
    Validation.objects.create(key=switch, by=mined.lead, enabled=False)
    Finding.objects.update(standing=False)  # as the next mining leaves it
    shown_everywhere(mined, advice, "switched_off", "Switched off")
    assert not plan(mined.member).steps and not faded(mined.coach)
    assert "no longer bears" not in read(mined.coach, reverse("member_advice", args=[mined.member.pk]))
    Validation.objects.create(key=switch, by=mined.lead, enabled=True)
    assert plan(mined.member).steps


def test_advice_rests_during_an_illness_and_no_longer(practice, clock):
    advice = advise(practice)
    practice.member.pauses.create(reason="illness", first=LAST_DAY, last=LAST_DAY)
    shown_everywhere(practice, advice, "resting", "Resting")
    assert "something to try" not in read(practice.member, reverse("today"))
    go_to(clock, 0)
    assert "something to try" in read(practice.member, reverse("today"))
    shown_everywhere(practice, advice, "active", "Active")


def test_a_link_to_withdrawn_advice_says_what_happened_without_its_words(practice, clock):
    advice = advise(practice)
    withdraw(recommendation=advice, coach=practice.coach)
    page = read(practice.member, reverse("recommendation", args=[advice.pk]))
    assert "was withdrawn" in page and "alcohol" not in page


def test_exercise_that_halved_is_not_called_much_the_same(mined, clock):
    advise(mined, "weekly_exercise")
    days = {START + timedelta(n): {"exercise_minutes": 27 if n < 0 else 14} for n in range(-60, 28)}
    give_days(mined.member, days)
    go_to(clock, 40)
    page = read(mined.coach, reverse("follow_up", args=[FollowUp.objects.get().pk]))
    assert "went the other way" in page and "much the same" not in page and "Little change" not in page


@pytest.fixture
def rejected_and_faded(desk):
    review = reject(finding=rule(desk, "alcohol"), coach=desk.coach, reason="doubtful")
    Finding.objects.filter(pk=review.finding_id).update(standing=False)
    assert "alcohol" not in topics(desk)
    return review


def test_a_rejection_can_be_undone_after_its_finding_has_faded(desk, rejected_and_faded):
    undo = reverse("undo_rejection", args=[rejected_and_faded.pk])
    assert undo in read(desk.coach, reverse("member_findings", args=[desk.member.pk]))
    signed_in(desk.coach).post(undo)
    assert "alcohol" in topics(desk)


def test_the_rejection_of_a_faded_finding_lapses_after_twelve_weeks(desk, rejected_and_faded):
    with later(weeks=11):
        assert "alcohol" not in topics(desk)
    with later(weeks=13):
        assert "alcohol" in topics(desk)
