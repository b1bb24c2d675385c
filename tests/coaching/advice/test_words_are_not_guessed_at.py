"""The coach states the topic, target and days, sees the plan first, and is asked before anything ends."""

from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from accounts.kinds import EVERYTHING, Kind
from coaching.advice.gate import open_advice
from coaching.advice.models import Recommendation
from coaching.review.selectors.cards import cards
from coaching.trials.models import Experiment, FollowUp
from coaching.trials.services.experiments import agree, propose
from insights.catalogue.levers import LEVERS_BY_KEY, lever_of
from insights.models import TagLever, Validation
from insights.services.catalogue import accept_catalogue
from insights.services.mining import mine_practice
from tests.coaching.review.desk import as_drafted, rule
from tests.coaching.trials.story import advise, confirm, go_to, live, noon, plan, read
from tests.practice import LAST_DAY, give_days, share, signed_in
from tests.real_parts import sign_in

FRIDAY = 4  # days after START, which is a Monday


@pytest.fixture
def clock():
    with time_machine.travel(noon(LAST_DAY)) as traveller:
        yield traveller


def write(practice, query="", **form):
    path = reverse("write_advice", args=[practice.member.pk])
    return signed_in(practice.coach).post(path + query, {"title": "A thought"} | form)


def steps(practice):
    return [step.text for step in plan(practice.member).steps]


def test_no_lattes_keeps_its_target_and_gets_a_follow_up(practice, clock):
    write(practice, "?from=last_coffee", action="No lattes after 2 pm")
    go_to(clock, 0)
    assert steps(practice) == ["Last coffee by 14:00"] and FollowUp.objects.exists()


def test_own_advice_for_fridays_is_previewed_planned_and_followed_up_on_fridays(mined, clock):
    form = {"action": "Keep to 1 drink on Fridays", "habit": "alcohol", "target": 1}
    assert "mention Fridays, but it is set for every day" in write(mined, "?preview", **form).text
    form |= {"weekdays": [4], "days_stated": "on"}
    assert "on Fridays: “Keep to 1 drink or less tonight”" in write(mined, "?preview", **form).text
    assert not Recommendation.objects.exists()
    write(mined, **form)
    assert Recommendation.objects.values_list("action", "topic").get() == (form["action"], "alcohol")
    go_to(clock, FRIDAY - 1)
    assert steps(mined) == []
    go_to(clock, FRIDAY)
    assert steps(mined) == ["Keep to 1 drink or less tonight"]
    live(mined.member, [3, 3, 3, 3, 1, 3, 3] * 4)
    go_to(clock, 28)
    assert "Since:</strong> on target on 4 of 4" in read(
        mined.coach, reverse("follow_up", args=[FollowUp.objects.get().pk])
    )


@pytest.mark.parametrize(
    ("form", "error"),
    [
        ({"habit": "alcohol"}, "Give a target from 0 to 2"),
        ({"habit": "alcohol", "target": 6}, "A safe target"),
        ({"habit": "nonsense"}, "Choose a habit"),
        ({"days_stated": "on"}, "at least one day"),
        ({"habit": "tick", "tick": " "}, "Name what they tick"),
        ({"habit": "tick", "tick": "Melatonin"}, "no advice on medicines"),
    ],
)
def test_fields_that_make_no_sense_send_nothing_and_keep_the_words(practice, form, error):
    page = write(practice, action="My long thought", **form).text
    assert error in page and "My long thought" in page and not Recommendation.objects.exists()


def test_the_api_takes_the_days_and_keeps_the_drafts_without_them(desk):
    coach = signed_in(desk.coach)
    for lever, stated, expected in (("alcohol", {"weekdays": [5, 4]}, [4, 5]), ("exercise", {}, [*range(7)])):
        finding = rule(desk, lever)
        body = as_drafted(finding) | {"decision": "approve"} | stated
        sent = coach.post(f"/api/v1/findings/{finding.pk}/review/", body, "application/json").json()
        assert sent["recommendation"]["weekdays"] == expected


def test_ruling_out_walking_lists_what_is_filed_under_it_and_reads_no_words(practice, clock):
    for words in ("Do not run until the physio has cleared you", "Take small steps: dim the lights"):
        write(practice, action=words)
    advise(practice, "daily_steps")
    go_to(clock, 0)
    coach, path = signed_in(practice.coach), reverse("restrictions", args=[practice.member.pk])
    asked = coach.post(path, {"topic": "steps"}).text
    assert "A daily walk" in asked and "physio" not in asked and "small steps" not in asked
    assert open_advice(practice.member).count() == 3 and not practice.member.restrictions.exists()

    advise(practice, "weekly_exercise")  # from another tab, while the question is open
    asked = confirm(coach, path, {"topic": "steps"}, asked).text
    assert "Move through the week" in asked and open_advice(practice.member).count() == 4
    confirm(coach, path, {"topic": "steps"}, asked)
    assert [advice.title for advice in open_advice(practice.member)] == ["A thought"] * 2


@pytest.fixture
def running(mined, clock):
    lever = LEVERS_BY_KEY["alcohol"]
    agree(
        experiment=propose(member=mined.member, coach=mined.coach, lever=lever, outcome="resting_hr", days=56)
    )
    go_to(clock, 44)


def test_a_restriction_ends_an_experiment_only_once_the_coach_has_read_that_it_will(mined, clock, running):
    coach, path = signed_in(mined.coach), reverse("restrictions", args=[mined.member.pk])
    asked = coach.post(path, {"topic": "alcohol"}).text
    go_to(clock, 45)
    assert "on day 45 of 56" in asked and Experiment.objects.get().state == "running"
    confirm(signed_in(mined.coach), path, {"topic": "alcohol"}, asked)
    go_to(clock, 46)
    assert Experiment.objects.get().state == "stopped"


def test_an_experiment_on_a_tag_outlives_a_restriction_that_its_name_only_resembles(mined, clock):
    TagLever.objects.create(member=mined.member, tag="tag:phone_mum", healthy=1, by=mined.coach)
    lever = lever_of("tag:phone_mum", 1)
    give_days(mined.member, {LAST_DAY - timedelta(n): {"sleep_minutes": 420 + n % 7} for n in range(60)})
    proposal = {"lever": lever, "outcome": "sleep_minutes", "days": 56}
    agree(experiment=propose(member=mined.member, coach=mined.coach, **proposal))
    path = reverse("restrictions", args=[mined.member.pk])
    assert signed_in(mined.coach).post(path, {"topic": "screens"}).status_code == 302
    go_to(clock, 2)
    assert Experiment.objects.get().state == "running"


def test_the_question_names_nothing_that_is_no_longer_shared(mined, running):
    share(mined.member, kinds=EVERYTHING & ~Kind.HABITS)
    path = reverse("restrictions", args=[mined.member.pk])
    asked = signed_in(mined.coach).post(path, {"topic": "alcohol"}).text
    assert "1 experiment" in asked and "day 45" not in asked


def test_a_lead_is_told_how_much_a_switch_would_end_and_not_whose(mined, running):
    mined.approve(mined.finding("rule"))
    lead, path, off = signed_in(mined.lead), reverse("catalogue_entry", args=["alcohol"]), {"action": ""}
    asked = lead.post(path, off).text
    assert "1 recommendation" in asked and "1 experiment" in asked and "Mia" not in asked
    assert not Validation.objects.exists()
    confirm(lead, path, off, asked)
    assert not open_advice(mined.member)


def test_more_of_a_tag_is_healthy_only_on_the_coachs_word_that_it_is_harmless(practice):
    give_days(practice.member, {LAST_DAY: {"tag:negroni": 1, "tag:sauna": 1}})
    coach, path = signed_in(practice.coach), reverse("habits", args=[practice.member.pk])
    assert coach.post(path, {"tag": "tag:negroni", "healthy": "1"}).status_code == 409
    coach.post(path, {"tag": "tag:sauna", "healthy": "1", "harmless": "on"})
    assert practice.member.tag_levers.get().tag == "tag:sauna"


def test_the_plans_words_follow_the_fields_in_a_browser(live_server, practice, new_page):
    page = sign_in(new_page(), live_server.url, practice.coach.email)
    page.goto(live_server.url + reverse("write_advice", args=[practice.member.pk]))
    page.get_by_label("Title").fill("Friday nights")
    page.get_by_label("What to try").fill("Just the one, and enjoy it.")
    page.get_by_label("What Cairn follows").select_option("alcohol")
    page.get_by_label("Target", exact=True).fill("1")
    for day in ("Mon", "Tue", "Wed", "Thu", "Sat", "Sun"):
        page.get_by_label(day, exact=True).uncheck()
    expect(page.locator(".plan-preview")).to_contain_text("on Fridays: “Keep to 1 drink or less tonight”")
    page.get_by_role("button", name="Send now").click()
    expect(page.get_by_text("Its target is at most 1 drink a day, on Fridays.")).to_be_visible()


def test_a_member_ticks_off_the_coachs_own_advice_and_it_counts(live_server, practice, new_page, clock):
    write(practice, action="Ten minutes of stretching, on the mat.", habit="tick", tick="Evening stretch")
    go_to(clock, 0)
    page = new_page(390, timezone_id="Europe/Berlin")
    page.clock.set_system_time(timezone.now())
    sign_in(page, live_server.url, "mia@example.org")
    expect(page.locator("#plan")).to_contain_text("Ten minutes of stretching")
    page.get_by_role("heading", name="Tonight's plan").click()  # the check-in comes first
    page.get_by_role("button", name="Did it").click()
    expect(page.locator("#plan")).to_contain_text("Done “evening stretch”")
    expect(page.get_by_text("Done “evening stretch”")).to_be_visible()  # the plan stays open
    go_to(clock, 1)
    assert "on target on 1 of 1" in read(
        practice.coach, reverse("follow_up", args=[FollowUp.objects.get().pk])
    )


def test_a_draft_about_a_weeks_exercise_has_a_weekly_target(practice):
    give_days(
        practice.member, {LAST_DAY - timedelta(n): {"exercise_minutes": 35 * (n % 7 == 0)} for n in range(56)}
    )
    accept_catalogue(lead=practice.lead)
    mine_practice()
    (card,) = cards([practice.member.findings.get(family="little_exercise").pk])
    assert card.text.action.endswith("spread over the week. Aim for at least 1 h 5 min of exercise a week.")
    assert (card.target.lever.key, card.target.value) == ("week_exercise", 65)
