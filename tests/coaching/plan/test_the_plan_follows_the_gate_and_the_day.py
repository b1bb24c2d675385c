from datetime import UTC, datetime, time, timedelta

import numpy as np
import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from coaching.advice.models import Recommendation
from coaching.advice.services.restrictions import rule_out
from coaching.advice.services.sending import Sending, When, withdraw, write_own
from coaching.plan.selectors.tonight import tonight
from insights.catalogue.guidelines import GUIDELINES
from insights.services.mining import mine_practice
from tests.practice import give_days, patterned_days, signed_in
from tests.real_parts import sign_in

MONDAY_AT_TEN = datetime(2026, 6, 29, 8, tzinfo=UTC)  # in Berlin


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(MONDAY_AT_TEN) as traveller:
        yield traveller


def advise(practice, key, **options):
    guideline = GUIDELINES[key]
    words = {"title": guideline.title, "text": guideline.text, "action": guideline.action}
    return write_own(member=practice.member, coach=practice.coach, guideline=guideline, **words, **options)


def steps(practice):
    return [line.text for line in tonight(practice.member, timezone.now()).steps]


def test_a_rule_is_in_the_plan_only_while_it_is_approved(mined):
    assert steps(mined) == []
    recommendation = mined.approve(mined.finding("rule"))
    (line,) = tonight(mined.member, timezone.now()).steps
    assert line.text == "No alcohol today" and "resting heart rate about" in line.gain
    assert not tonight(mined.member, timezone.now()).gains  # a sum of one would only repeat it
    withdraw(recommendation=recommendation, coach=mined.coach)
    assert steps(mined) == []


def test_gains_on_different_outcomes_are_not_told_twice(mined):
    random = np.random.default_rng(1)
    late = {day: float(random.choice([0, 95])) for day in patterned_days()}
    coffee = {
        day: {"late_caffeine_mg": mg, "sleep_latency_minutes": round(random.normal(15, 3) + mg / 6)}
        for day, mg in late.items()
    }
    give_days(mined.member, coffee)
    mine_practice()
    for finding in mined.member.findings.filter(type="rule"):
        mined.approve(finding)
    plan = tonight(mined.member, timezone.now())
    assert [bool(line.gain) for line in plan.steps] == [True, True] and not plan.gains


def test_advice_that_is_unsent_declined_or_ruled_out_is_not_in_the_plan(practice):
    advise(practice, "dry_evenings", sending=Sending(when=When.SOON))
    Recommendation.objects.filter(pk=advise(practice, "earlier_meal").pk).update(response="declined")
    advise(practice, "weekly_exercise")
    advise(practice, "last_coffee")
    rule_out(member=practice.member, coach=practice.coach, topic="steps")  # which rules out exercise too
    assert steps(practice) == ["Last coffee by 14:00"]


def test_advice_about_mondays_is_for_mondays(mined, clock):
    mined.approve(mined.finding("insight"), text="Mondays are still.", action="Take a walk.")
    assert "steps in all by 22:00" in steps(mined)[0]
    clock.shift(timedelta(days=1))
    assert steps(mined) == []


@pytest.mark.parametrize(
    ("shift", "hours_on", "when"),
    [
        ((9, 17), 0, "between 17:30 and "),  # at work now
        ((14, 22), 0, "before 12:30"),
        ((14, 22), 6, None),  # at work, with bed soon after
        ((22, 6), 6, "before 20:30"),
        ((22, 6), 16, None),
    ],
)
def test_no_workout_is_asked_for_during_a_shift(practice, clock, shift, hours_on, when):
    practice.member.shifts.create(date=MONDAY_AT_TEN.date(), starts=time(shift[0]), ends=time(shift[1]))
    advise(practice, "weekly_exercise")
    clock.shift(timedelta(hours=hours_on))
    assert [when in step for step in steps(practice)] == ([True] if when else [])


def test_a_coachs_own_words_stay_text(practice):
    write_own(
        member=practice.member, coach=practice.coach, title="<i>", text="So.", action="<b>Stretch {time}"
    )
    panel = signed_in(practice.member).get(reverse("plan"), headers={"HX-Request": "true"}).text
    assert "&lt;b&gt;Stretch {time}" in panel and "<i>" not in panel


def test_a_member_skips_a_step_for_today_or_leaves_a_topic_out(practice, clock):
    coffee, client = advise(practice, "last_coffee"), signed_in(practice.member)
    client.post(reverse("skip_step", args=[coffee.pk]))
    assert steps(practice) == []
    clock.shift(timedelta(days=1))
    assert steps(practice) == ["Last coffee by 14:00"]
    form = client.get(reverse("plan_choices")).context["form"]
    client.post(reverse("plan_choices"), form.initial | {"left_out": ["caffeine"]})
    assert steps(practice) == []


def test_logging_a_late_coffee_on_a_phone_changes_the_plan(live_server, practice, new_page, clock):
    advise(practice, "last_coffee")
    advise(practice, "earlier_meal")
    clock.shift(timedelta(hours=6))
    page = new_page(390, timezone_id="Europe/Berlin")
    page.clock.set_system_time(timezone.now())
    sign_in(page, live_server.url, "mia@example.org")
    plan = page.locator("#plan")
    expect(plan).to_contain_text("No more caffeine today")
    page.get_by_role("button", name="Coffee", exact=True).click()
    expect(plan).not_to_contain_text("No more caffeine today")
    expect(plan).to_contain_text("Finish eating by 20:00")
    expect(plan).to_contain_text("Latest data: just now")


def test_advice_that_can_give_no_step_makes_no_plan(mined):
    advice = mined.approve(mined.finding("insight"), text="Mondays are still.", action="Take a walk.")
    assert "Tonight's plan" in signed_in(mined.member).get(reverse("today")).text
    Recommendation.objects.filter(pk=advice.pk).update(target=None)
    assert "Tonight's plan" not in signed_in(mined.member).get(reverse("today")).text


def test_a_step_that_sets_a_bedtime_has_no_other_beside_it(practice):
    give_days(practice.member, {day: {"bedtime": 1380, "wake_time": 360} for day in patterned_days(20)})
    advise(practice, "last_coffee")
    assert "For bed at about" in signed_in(practice.member).get(reverse("today")).text
    Recommendation.objects.update(lever="bedtime", direction=-1, target=1350, topic="timing")
    page = signed_in(practice.member).get(reverse("today")).text
    assert "bed at 22:30" in page and "For bed at about" not in page
