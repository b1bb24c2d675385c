"""A value needs every kind that went into it, and a coach is told when something is kept from them."""

from importlib import import_module

import pytest
from django.apps import apps

from accounts.kinds import EVERYTHING, Kind
from coaching.trials.services.experiments import agree, propose
from insights.catalogue.levers import LEVERS_BY_KEY
from tests.practice import LAST_DAY, give_days, share, signed_in

FROM_BEDTIME = {"meal_to_bed_minutes": 197, "late_caffeine_mg": 83, "late_exercise_minutes": 41}


@pytest.mark.parametrize("what", ["days", "events"])
def test_a_habit_that_is_measured_from_bedtime_goes_with_sleep(practice, what):
    mia, coach = practice.member, signed_in(practice.coach)
    give_days(mia, {LAST_DAY: FROM_BEDTIME | {"caffeine_mg": 190}})
    path = f"/api/v1/members/{mia.pk}/{what}/"
    assert all(name in coach.get(path).text for name in FROM_BEDTIME)
    share(mia, kinds=EVERYTHING & ~Kind.SLEEP)
    text = coach.get(path).text
    assert '"caffeine_mg"' in text and not any(name in text for name in FROM_BEDTIME)


def test_after_an_upgrade_what_was_made_from_such_a_habit_needs_sleep_too(mined):
    mia, rule, other = mined.member, mined.finding("rule"), mined.finding("insight")
    mined.approve(rule)
    mia.findings.filter(pk=rule.pk).update(metrics=["late_caffeine_mg", "resting_hr"])
    mia.findings.filter(pk=other.pk).update(metrics=["caffeine_mg"])
    for rows in (mia.findings, mia.reviews, mia.recommendations):
        rows.update(kinds=Kind.HABITS)
    import_module("coaching.migrations.0003_bedtime_habits_need_sleep").require_sleep(apps, None)
    for row in (mia.findings.get(pk=rule.pk), mia.reviews.get(), mia.recommendations.get()):
        assert row.kinds == Kind.HABITS | Kind.SLEEP
    assert mia.findings.get(pk=other.pk).kinds == Kind.HABITS


def test_a_coach_is_told_of_a_hidden_experiment_and_can_stop_it(mined):
    mia, coach, lever = mined.member, signed_in(mined.coach), LEVERS_BY_KEY["steps"]
    experiment = propose(member=mia, coach=mined.coach, lever=lever, outcome="sleep_minutes", days=28)
    agree(experiment=experiment)
    results = f"/members/{mia.pk}/results/"
    assert lever.title in coach.get(results).text and "hidden e" not in coach.get(results).text
    share(mia, kinds=EVERYTHING & ~Kind.SLEEP & ~Kind.BODY)
    page, stop = coach.get(results).text, f"/experiments/{experiment.pk}/stop/"
    assert "A hidden experiment" in page and stop in page
    assert "None yet" not in page and lever.title not in page
    for tab in ("", "results/", "advice/", "findings/", "report/"):
        assert "Mia does not share sleep or body data" in coach.get(f"/members/{mia.pk}/{tab}").text
    assert "is over" in coach.post(stop, follow=True).text
    assert mia.experiments.get().stopped_because == "Cleo stopped it."
