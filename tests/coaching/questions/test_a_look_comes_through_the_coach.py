from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from coaching.advice.services.restrictions import rule_out
from coaching.caseload.attention import standings
from coaching.caseload.services.summaries import refresh_summaries
from coaching.diary.selectors import questions
from coaching.goals.services import set_number
from coaching.questions.selectors import options, standing_of
from coaching.questions.services import ask
from coaching.trials.selectors.proposals import design
from coaching.trials.services.experiments import propose, stop
from insights.catalogue.levers import LEVERS_BY_KEY
from insights.services.catalogue import accept_catalogue
from tests.practice import LAST_DAY, give_days, share, signed_in

WINE = "Does alcohol affect my energy?"


@pytest.fixture
def asked(practice):
    accept_catalogue(lead=practice.lead)
    for _ in range(2):
        signed_in(practice.member).post(page(practice), {"ask": "alcohol energy"})
    return practice


def page(practice):
    return reverse("question", args=[practice.member.pk])


def act(practice, who, **fields):
    return signed_in(who).post(page(practice), {"question": practice.member.questions.get().pk, **fields})


def record(practice, drinks):
    """Each evening's drinks, and the next morning's energy."""
    days = {LAST_DAY - timedelta(back): {"energy": 3} for back in range(len(drinks) + 1)}
    for back, count in enumerate(drinks, 1):
        days[LAST_DAY - timedelta(back)]["alcohol_drinks"] = count
    give_days(practice.member, days)
    refresh_summaries()


def told(practice):
    practice.member.refresh_from_db()
    (standing,) = standings(practice.coach, [practice.member])
    return " ".join(reason.text for reason in standing.reasons)


def test_on_the_first_day_the_questions_that_fit_the_goal_come_first(practice):
    accept_catalogue(lead=practice.lead)
    set_number(member=practice.member, name="sleep_latency_minutes", target=20, at_least=False)
    offered = options(practice.member)
    assert offered[0].text.endswith("how soon I fall asleep?") and WINE in [each.text for each in offered]
    assert not {"hrv_ms", "bedroom_temp_c"} & {name for o in offered for name in (o.outcome, o.lever.habit)}


def test_the_check_in_asks_only_what_the_question_needs(asked):
    def asks():
        form = questions(asked.member, LAST_DAY)
        return list(form.habits), [measure.metric for measure in form.measures]

    assert asks() == (["alcohol_drinks"], ["energy"])
    ask(member=asked.member, key="exercise mood")
    assert asks() == (["exercise_minutes"], ["mood"])


def test_too_early_reaches_the_member_only_from_the_coach_and_they_choose(asked):
    mia = signed_in(asked.member)
    record(asked, [0] * 4 + [2] * 12)
    assert "4 of 10 nights without alcohol so far" in mia.get(reverse("today")).text
    assert WINE not in told(asked)
    record(asked, [0] * 11 + [2] * 12)
    assert "ready for a look" in told(asked)
    assert "I have looked" not in mia.get(page(asked)).text
    assert "11 nights without alcohol and 12 nights with" in signed_in(asked.coach).get(page(asked)).text
    act(asked, asked.member, send="", text="From myself")
    act(asked, asked.coach, send="", text="Not yet, Mia")
    act(asked, asked.coach, send="", text="From a stale page")
    act(asked, asked.coach, choice="go_on")
    assert list(asked.member.questions.get().looks.values_list("text", "choice")) == [("Not yet, Mia", "")]
    assert "Not yet, Mia" in mia.get(page(asked)).text and WINE not in told(asked)
    act(asked, asked.member, choice="experiment")
    assert "would like an experiment" in told(asked)
    for _ in range(2):
        act(asked, asked.member, choice="go_on")
    assert "11 of 21 nights without alcohol" in mia.get(reverse("today")).text and WINE not in told(asked)


def test_nobody_is_shown_a_number_of_drinking_nights_to_reach(asked):
    record(asked, [0] * 6 + [2] * 3)
    for path in (reverse("today"), page(asked)):
        text = signed_in(asked.member).get(path).text
        assert "6 of 10 nights without alcohol" in text and "3 of 10" not in text


def test_a_rule_answers_the_question_only_once_it_is_approved(mined):
    ask(member=mined.member, key="alcohol resting_hr")
    assert "has found a rule" in signed_in(mined.coach).get(page(mined)).text
    assert (
        "rule" not in signed_in(mined.member).get(page(mined)).text and not standing_of(mined.member).answer
    )
    sent = mined.approve(mined.finding())
    assert standing_of(mined.member).answer == sent and "ready for a look" not in told(mined)


def test_an_experiment_takes_the_question_over_unless_it_is_turned_down(mined):
    ask(member=mined.member, key="alcohol sleep_minutes")
    lever = LEVERS_BY_KEY["alcohol"]
    days = design(mined.member, mined.coach, lever, "sleep_minutes").suggested
    made = propose(member=mined.member, coach=mined.coach, lever=lever, outcome="sleep_minutes", days=days)
    assert "See the experiment" in signed_in(mined.member).get(page(mined)).text
    assert "ready for a look" not in told(mined)
    stop(experiment=made, coach=None)
    assert "ready for a look" in told(mined)


def test_an_experiment_takes_over_a_question_from_a_member_whose_day_is_ahead(mined):
    ask(member=mined.member, key="alcohol sleep_minutes")
    lever = LEVERS_BY_KEY["alcohol"]
    days = design(mined.member, mined.coach, lever, "sleep_minutes").suggested
    made = propose(member=mined.member, coach=mined.coach, lever=lever, outcome="sleep_minutes", days=days)
    made.proposed_at = datetime.combine(
        mined.member.questions.get().asked_on, time(9), ZoneInfo("Pacific/Auckland")
    )
    made.save()
    assert standing_of(mined.member).experiment == made
    assert "ready for a look" not in told(mined)


def test_a_question_rests_without_consent_and_under_a_restriction(asked):
    record(asked, [0, 1] * 10)
    share(asked.member, kinds=EVERYTHING & ~Kind.HABITS)
    assert WINE not in signed_in(asked.coach).get(page(asked)).text + told(asked)
    share(asked.member)
    assert WINE in signed_in(asked.coach).get(page(asked)).text
    rule_out(member=asked.member, coach=asked.coach, topic="alcohol", reason="In a doctor's care")
    assert standing_of(asked.member) is None
