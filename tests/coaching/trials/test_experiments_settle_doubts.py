from datetime import timedelta

import numpy as np
import pytest
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from accounts.refusal import Refused
from coaching.advice.services.restrictions import rule_out
from coaching.trials.forms import Proposal
from coaching.trials.models import Experiment
from coaching.trials.selectors.proposals import design, offered
from coaching.trials.services.experiments import agree, propose
from coaching.weeks.drafting import draft_of
from coaching.weeks.models import WeeklyReview
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.methods.trials.effect import Verdict
from insights.models import Validation
from tests.coaching.measures.measured import MIGRAINE, measure
from tests.coaching.trials.story import START, advise, confirm, go_to, live, noon, plan, read
from tests.practice import give_days, share, signed_in

ALCOHOL, PULSE = LEVERS_BY_KEY["alcohol"], "resting_hr"


@pytest.fixture
def proposed(mined, clock):
    return propose(member=mined.member, coach=mined.coach, lever=ALCOHOL, outcome=PULSE, days=56)


@pytest.fixture
def running(proposed):
    agree(experiment=proposed, random=np.random.default_rng(3))
    return proposed


def page(experiment):
    return reverse("experiment", args=[experiment.pk])


def do(who, experiment, what):
    return signed_in(who).post(page(experiment), {"do": what})


def finish(experiment, clock, bpm_a_drink=4):
    live(experiment.member, [0 if arm else 1 for arm in experiment.arms], bpm_a_drink=bpm_a_drink)
    go_to(clock, 56)
    experiment.refresh_from_db()


def test_a_coach_proposes_from_a_finding_in_one_form_in_a_browser(mined, live_server, new_page):
    tab = new_page()
    cookie = signed_in(mined.coach).cookies["sessionid"].value
    tab.context.add_cookies([{"name": "sessionid", "value": cookie, "url": live_server.url}])
    tab.goto(live_server.url + reverse("finding", args=[mined.finding().pk]))
    tab.get_by_role("link", name="Test this with an experiment").click()
    tab.get_by_text("Their finding suggests").wait_for()
    tab.get_by_label("The habit to change").select_option("steps")
    tab.get_by_text("steps a day").wait_for()
    tab.get_by_role("button", name="Propose it to Mia").click()
    tab.get_by_text("Waiting for Mia to agree").wait_for()
    assert Experiment.objects.values_list("lever_key", "outcome").get() == ("steps", PULSE)


def test_only_the_member_can_agree_and_nothing_is_assigned_before(mined, clock, proposed):
    assert do(mined.coach, proposed, "agree").status_code == 409
    go_to(clock, 3)
    assert not plan(mined.member).assignment
    assert "suggests an experiment" in read(mined.member, reverse("today"))
    do(mined.member, proposed, "agree")
    proposed.refresh_from_db()
    assert (proposed.start, sum(proposed.arms)) == (START + timedelta(4), 28)
    assert do(mined.member, proposed, "agree").status_code == 409
    with pytest.raises(Refused, match="already"):
        propose(member=mined.member, coach=mined.coach, lever=ALCOHOL, outcome=PULSE, days=56)


def test_the_plan_gives_the_days_arm_and_rests_other_advice_on_the_lever(mined, clock, running):
    advise(mined)
    walk = advise(mined, "daily_steps")
    for change, words in ((True, "No alcohol today"), (False, "Today is life as usual")):
        go_to(clock, running.arms.index(change))
        assert [line.recommendation_id for line in plan(mined.member).steps] == [walk.pk]
        assert words in read(mined.member, reverse("today"))


def test_nobody_sees_a_result_before_the_end_nor_the_member_before_it_is_shared(mined, clock, running):
    live(mined.member, [0 if arm else 1 for arm in running.arms])
    go_to(clock, 55)
    assert "data-chart" not in read(mined.coach, page(running))
    assert not Experiment.objects.get().result
    go_to(clock, 56)
    assert "causes lower resting heart rate" in read(mined.coach, page(running))
    for path in (page(running), reverse("my_results"), reverse("today")):
        assert not any(words in read(mined.member, path) for words in ("causes", "It works", "28 of 28"))
    assert do(mined.member, running, "share").status_code == 409
    do(mined.coach, running, "share")
    assert "bpm lower</strong> with the change" in read(mined.member, page(running))
    assert Experiment.objects.get().result["effect"]["size"] == pytest.approx(4, abs=0.7)


def test_nights_count_for_their_assigned_arm_whatever_was_done(mined, clock, running):
    live(mined.member, [1 if arm else 0 for arm in running.arms])
    go_to(clock, 56)
    assert Experiment.objects.get().verdict == "worse"
    assert "0 of 28" in read(mined.coach, page(running))


def test_a_change_that_works_updates_the_rule_and_joins_the_plan(mined, clock, running):
    finish(running, clock)
    assert "Tested: it works" in read(mined.coach, reverse("finding", args=[mined.finding().pk]))
    assert not plan(mined.member).steps
    do(mined.coach, running, "share")
    (step,) = plan(mined.member).plan.steps
    assert step.gain.size == pytest.approx(running.result["effect"]["size"])
    assert "Your experiment showed that this causes" in read(mined.member, reverse("today"))


@pytest.mark.parametrize(("bpm_a_drink", "gains"), [(0, [""]), (-4, [])])
def test_a_rule_that_fails_its_test_loses_its_promise_or_its_place(mined, clock, running, bpm_a_drink, gains):
    mined.approve(mined.finding())
    finish(running, clock, bpm_a_drink)
    assert "bpm lower" in plan(mined.member).steps[0].gain
    if bpm_a_drink < 0:
        asked = do(mined.coach, running, "share").text
        assert "Skip the wine." in asked and plan(mined.member).steps
        confirm(signed_in(mined.coach), page(running), {"do": "share"}, asked)
    else:
        do(mined.coach, running, "share")
    assert [line.gain for line in plan(mined.member).steps] == gains


def test_stopping_gives_no_verdict(mined, clock, running):
    go_to(clock, 50)
    do(mined.member, running, "stop")
    assert not plan(mined.member).assignment
    finish(running, clock)
    assert (running.state, running.verdict, running.result) == ("stopped", "", {})


def test_the_one_verdict_waits_for_late_data(mined, clock, running):
    go_to(clock, 60)
    assert Experiment.objects.get().state == "running"
    go_to(clock, 71)
    assert Experiment.objects.get().verdict == "cannot_tell"
    assert "Too few nights" in read(mined.coach, page(running))


@pytest.mark.parametrize("switch", ["restriction", "alcohol", "alcohol:resting_hr"])
def test_restrictions_and_the_catalogue_end_an_experiment_and_bar_another(mined, clock, running, switch):
    go_to(clock, 1)
    if switch == "restriction":
        rule_out(member=mined.member, coach=mined.coach, topic="alcohol")
    else:
        Validation.objects.create(key=switch, by=mined.lead, enabled=False)
    assert not plan(mined.member).assignment
    go_to(clock, 2)
    assert Experiment.objects.get().state == "stopped"
    with pytest.raises(Refused, match="not something that can be tested"):
        design(mined.member, mined.coach, ALCOHOL, PULSE)


def test_a_coach_sees_and_proposes_only_what_is_shared(mined, clock, running):
    finish(running, clock)
    share(mined.member, kinds=EVERYTHING & ~Kind.RECOVERY)
    assert signed_in(mined.coach).get(page(running)).status_code == 404
    assert PULSE not in offered(mined.member, mined.coach)[ALCOHOL]


@pytest.mark.parametrize(("drinks", "why"), [([4, 8], "doctor"), ([0, 0], "little to compare")])
def test_neither_a_heavy_drinker_nor_a_teetotaller_is_offered_one_on_alcohol(mined, drinks, why):
    live(mined.member, drinks * 56)
    with pytest.raises(Refused, match=why):
        design(mined.member, mined.coach, ALCOHOL, PULSE)


@pytest.mark.parametrize("lever", ["alcohol", "tag:alcohol"])
def test_heavy_drinking_that_began_lately_bars_every_lever_on_alcohol(mined, lever):
    live(mined.member, [6] * 14)
    with pytest.raises(Refused, match="doctor"):
        design(mined.member, mined.coach, LEVERS_BY_KEY[lever], PULSE)


def test_nobody_is_assigned_a_workout_at_bedtime(mined, clock, running):
    Experiment.objects.update(lever_key="exercise", direction=1, target=45)
    day = START + timedelta(running.arms.index(True))
    clock.move_to(noon(day))
    assert "45 min of exercise in all" in read(mined.member, reverse("today"))
    clock.move_to(noon(day) + timedelta(hours=10, minutes=30))
    today = read(mined.member, reverse("today"))
    assert "Nothing more is asked of you today</h3>This is one of the days with the change" in today


def test_an_experiment_on_stress_asks_about_and_credits_the_wind_down(mined, clock, running):
    Experiment.objects.update(lever_key="stress", target=2)
    go_to(clock, 1)
    assert "fit your aim of a wind-down before bed" in read(mined.member, reverse("today"))
    finish(running, clock)
    assert "a wind-down before bed causes lower" in read(mined.coach, page(running))
    assert do(mined.coach, running, "share").status_code == 302


def test_removing_a_mark_does_not_hide_that_nights_were_left_out(mined, clock, running):
    mined.member.pauses.create(reason="illness", first=START, last=START + timedelta(2))
    finish(running, clock)
    mined.member.pauses.all().delete()
    assert "leaves out 3 nights" in read(mined.coach, page(running))


@pytest.mark.parametrize(
    ("goal", "outcome"), [("Feel well", "resting_hr"), ("Sleep longer", "sleep_minutes")]
)
def test_a_proposal_starts_from_what_they_came_for_and_record(mined, goal, outcome):
    mined.member.goals.create(text=goal)
    assert Proposal(mined.member, mined.coach, {"lever": "alcohol"}).outcome == outcome
    assert Proposal(mined.member, mined.coach, {"lever": "caffeine"}).outcome != "sleep_latency_minutes"


def test_a_weekly_review_does_not_judge_advice_that_an_experiment_set_aside(mined, clock, running):
    advise(mined)
    live(mined.member, [0 if arm else 2 for arm in running.arms[:7]])
    go_to(clock, 7)
    week = WeeklyReview(member=mined.member, ending=START + timedelta(6))
    assert "kept to" not in draft_of(week).text
    Experiment.objects.all().delete()
    assert "kept to" in draft_of(week).text


@pytest.mark.parametrize(("chance", "warned"), [(0.1, True), (0.8, False)])
def test_a_coach_is_told_when_attacks_are_too_rare_to_test(mined, clock, chance, warned):
    name, random = measure(MIGRAINE).name, np.random.default_rng(0)
    attacks = {START - timedelta(back): {name: float(random.random() < chance)} for back in range(2, 90)}
    give_days(mined.member, attacks)
    path = reverse("propose_experiment", args=[mined.member.pk])
    assert ("so seldom" in read(mined.coach, f"{path}?lever=alcohol&outcome={name}")) == warned


def test_no_sign_is_not_said_to_outweigh_a_rule(mined, clock, running):
    card = reverse("finding", args=[mined.finding().pk])
    Experiment.objects.update(state=Experiment.State.FINISHED, verdict=Verdict.NO_SIGN, detectable=3)
    text = read(mined.coach, card)
    assert "only long enough to detect 3 bpm" in text and "outweighs" not in text
