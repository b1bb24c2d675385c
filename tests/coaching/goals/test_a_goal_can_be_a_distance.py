from dataclasses import replace
from datetime import timedelta

import pytest
from django.urls import reverse

from accounts.kinds import EVERYTHING, Kind
from accounts.models import Member
from cairn import exports
from coaching.caseload.selectors.trends import trends
from coaching.goals.selectors import goal_metrics_of, progress_of
from coaching.goals.wishes import wished_for
from coaching.training.selectors import training_of
from coaching.weeks.drafting import draft_of
from devices.merging import MergedDay
from devices.models import Ledger
from devices.services.days import catch_up_days
from devices.services.imports import Coverage
from tests.coaching.diary.conftest import DAY, clock  # noqa: F401
from tests.coaching.goals.test_a_goal_has_a_number import post
from tests.coaching.training.test_training_is_shown_and_rated import run, upload
from tests.coaching.weeks.reviews import drafted
from tests.practice import give_days, share, signed_in

pytestmark = pytest.mark.usefixtures("clock")


def ago(days):
    return DAY - timedelta(days)


@pytest.fixture
def runner(practice):
    """20 km in the week before the goal, and 24.5 km and a ride in the latest."""
    member, km = practice.member, {20: 8, 17: 5, 14: 7, 10: 9, 6: 6, 4: 8.5, 0: 10}
    runs = [run(member, ago(back), 60, metres=1000 * far) for back, far in km.items()]
    upload(member, "garmin", *runs)
    upload(member, "strava", *runs, replace(run(member, ago(2), 90, metres=40_000), sport="Ride"))
    post(practice.coach, member, "running_km", target="30", at_least=True)
    member.goals.update(set_on=ago(13))
    return member


def test_a_week_counts_each_run_once_and_no_ride(practice, runner):
    (progress,) = progress_of(runner)
    assert (progress.start.text, progress.now.text) == ("20 km a week", "24.5 km a week")
    assert (progress.aim, progress.met, progress.left_out) == ("at least 30 km a week", False, "")
    assert trends(runner, EVERYTHING, 30)[0].week == "24.5 km in all"
    assert "You recorded 24.5 km this week, and started at 20 km a week." in drafted(runner).text
    assert goal_metrics_of([runner.pk])[runner.pk] == {"running_km", "exercise_minutes"}
    running, cycling = training_of(runner, practice.coach).distances
    assert (sum(running.chart["values"]), sum(cycling.chart["values"])) == (53.5, 40)
    assert (running.latest, running.since) == ("14.5 km", "10 km")  # DAY is a Tuesday
    header, *rows = exports.days(Member.objects.filter(pk=runner.pk))
    assert [row[header.index("running_km")] for row in rows] == [8, 5, 7, 9, 6, 8.5, 0, 10]


def test_miles_are_typed_and_shown(runner):
    runner.imperial = True
    runner.save()
    post(runner, runner, "running_km", target="15", at_least=True)
    (progress,) = progress_of(runner)
    assert 7 * progress.goal.target == pytest.approx(24.14, abs=0.01)
    assert (progress.now.text, progress.met) == ("15.2 mi a week", True)


def test_a_run_of_unknown_length_is_owned_up_to_on_every_page(practice, runner):
    upload(runner, "garmin", run(runner, ago(1)))
    caution = "The latest week leaves out 1 day of exercise with no known distance."
    assert caution in signed_in(runner).get(reverse("today")).text and caution in drafted(runner).text
    assert "24.5 km or more" in signed_in(runner).get(reverse("my_data")).text
    assert "Left out: 1 day" in signed_in(practice.coach).get(reverse("training", args=[runner.pk])).text


def test_weeks_with_a_watch_on_and_no_workout_are_weeks_of_none(runner, clock):  # noqa: F811
    clock.shift(timedelta(21))
    give_days(runner, {ago(-n): {"exercise_minutes": 0} for n in range(1, 21)}, "garmin")
    assert progress_of(runner)[0].now.text == "0 km a week"


def test_distance_goes_with_consent_to_activity(practice, runner):
    share(runner, kinds=EVERYTHING & ~Kind.ACTIVITY)
    for page in ("member", "training", "member_trends", "member_report"):
        assert " km" not in signed_in(practice.coach).get(reverse(page, args=[runner.pk])).text


def test_days_from_before_there_was_distance_gain_it(runner):
    runner.days.update(values={"exercise_minutes": 60})
    Ledger.objects.update(merge_version=3)
    catch_up_days()
    assert runner.days.get(date=DAY).values["running_km"] == 10


def test_a_spreadsheet_of_distances_alone_has_a_training_page(practice):
    give_days(practice.member, {ago(back): {"running_km": 4} for back in range(21)})
    for page in (reverse("my_data"), reverse("training", args=[practice.member.pk])):
        assert "28 km" in signed_in(practice.member).get(page).text


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Run 30 km a week", "running_km"),
        ("Finish a half marathon", "running_km"),
        ("Cycle 100 miles a week", "cycling_km"),
        ("Walk 10k steps", "steps"),
        ("Run twice a week", "exercise_minutes"),
    ],
)
def test_words_suggest_a_distance_only_if_they_speak_of_one(db, words, name):
    assert wished_for(words)[0] == name


@pytest.mark.parametrize(("km", "told"), [({9: 20, 3: 12}, "12 km"), ({9: 20, 8: 12}, "too little recorded")])
def test_a_review_counts_no_run_of_the_week_before(practice, km, told):
    """Strava is silent on the days of rest that end a week."""
    member = practice.member
    upload(
        member, "strava", *(run(member, ago(n), 120, metres=1000 * far) for n, far in {20: 8, **km}.items())
    )
    give_days(member, {ago(5): {"mood": 3}})
    post(practice.coach, member, "running_km", target="30", at_least=True)
    member.goals.update(set_on=ago(15))
    text = draft_of(member.weekly_reviews.create(ending=DAY)).text
    assert told in text and "32 km" not in text and "met your goal" not in text


def test_an_import_names_only_the_sports_that_it_brought():
    coverage = Coverage()
    coverage.add({DAY: MergedDay({"running_km": 5, "cycling_km": 0, "nap_minutes": 0}, {}, b"", {})})
    assert set(coverage.outcome()["metrics"]) == {"running_km", "nap_minutes"}
