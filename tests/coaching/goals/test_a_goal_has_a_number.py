import re
from datetime import date, timedelta

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import EVERYTHING, Kind
from coaching.caseload.selectors.calendar import weeks_of_nights
from coaching.caseload.selectors.trends import trends
from coaching.goals.picture import track_of
from coaching.goals.selectors import progress_of
from coaching.goals.services import set_number
from coaching.good_nights.selectors import good_nights_of
from coaching.good_nights.services import hide_scores
from coaching.intake.services import save_intake
from coaching.review.selectors.triage import QueueState, triage_one
from tests.practice import give_days, share, signed_in

SET_ON = date(2026, 6, 1)


def days(name, values, first):
    return {first + timedelta(n): {name: value} for n, value in enumerate(values)}


def goal(member, name, target, at_least, **more):
    made = set_number(member=member, name=name, target=target, at_least=at_least, **more)
    member.goals.filter(pk=made.pk).update(set_on=SET_ON)
    return made


def post(who, member, name, **fields):
    return signed_in(who).post(f"{reverse('new_goal_number', args=[member.pk])}?measure={name}", fields)


def test_start_is_the_week_before_the_goal_and_now_is_the_latest_week(practice):
    mia = practice.member
    give_days(
        mia, days("sleep_minutes", [500] * 7 + [360] * 7 + [300] * 7 + [390] * 7, SET_ON - timedelta(14))
    )
    goal(mia, "sleep_minutes", 420, True)
    (progress,) = progress_of(mia)
    assert (progress.start.text, progress.now.text, progress.aim) == ("6 h", "6 h 30 min", "at least 7 h")
    assert (progress.gain, progress.met, progress.between) == (30, False, [300])
    track = track_of(progress)
    assert track.now.y == pytest.approx((track.start.y + track.target) / 2, abs=0.1)
    assert progress_of(mia, until=SET_ON + timedelta(6))[0].gain == -60
    pages = [(mia, reverse("today")), (mia, reverse("my_data"))]
    pages += [(practice.coach, reverse(name, args=[mia.pk])) for name in ("member", "member_report")]
    for who, path in pages:
        page = signed_in(who).get(path).text
        assert "<dd>6 h</dd>" in page and "<dd>6 h 30 min</dd>" in page and 'class="track"' in page


def test_a_newcomer_starts_from_their_first_week_and_shows_no_gain_during_it(practice):
    goal(practice.member, "energy", 4, True)
    assert progress_of(practice.member)[0].start is None
    give_days(practice.member, days("energy", [2, 3, 4], SET_ON))
    (progress,) = progress_of(practice.member)
    assert (progress.start.text, progress.now.text, progress.gain) == ("3 of 5", "3 of 5", None)


def test_half_past_midnight_is_later_than_eleven_and_one_workout_is_no_weekly_rate(practice):
    give_days(practice.member, days("bedtime", [30], SET_ON))
    give_days(practice.member, days("exercise_minutes", [60], SET_ON + timedelta(1)))
    goal(practice.member, "bedtime", 23 * 60, False, start=60)
    goal(practice.member, "exercise_minutes", 150 / 7, True)
    bedtime, exercise = progress_of(practice.member)
    assert (bedtime.met, bedtime.gain, bedtime.aim) == (False, 30, "no later than 23:00")
    assert (exercise.now, exercise.target.text) == (None, "2 h 30 min a week")


@pytest.mark.parametrize(
    ("name", "typed", "stored"),
    [
        ("weight_kg", "176.37", 80),
        ("sleep_minutes", "7:30", 450),
        ("alcohol_drinks", "7", 1),
        ("bedtime", "23:30", 1410),
    ],
)
def test_a_target_is_typed_in_the_members_units_and_twice_is_once(practice, name, typed, stored):
    practice.member.imperial = True
    practice.member.save()
    for who in (practice.member, practice.coach):
        assert post(who, practice.member, name, target=typed, at_least=True).status_code == 302
    assert practice.member.goals.get().target == pytest.approx(stored, abs=0.01)


@pytest.mark.parametrize(
    ("name", "fields", "told"),
    [
        ("sleep_minutes", {"target": "7"}, "hours or minutes"),
        ("sleep_minutes", {"target": "5 h"}, "under 7 hours"),
        ("energy", {"target": "nan"}, "Enter a number"),
        ("energy", {"target": "6"}, "not a possible level"),
        ("energy", {"target": "4", "due": "2020-01-01"}, "after today"),
        ("weight_kg", {"target": "55"}, "underweight"),
        ("weight_kg", {"target": "70", "start": "90", "due": "soon"}, "losing over 0.9 kg a week"),
        ("own:nothing", {"target": "1"}, "unknown, retired or not shared"),
        ("period", {"target": "1"}, "unknown, retired or not shared"),
    ],
)
def test_an_unclear_or_unsafe_target_is_refused_in_words(practice, name, fields, told):
    save_intake(member=practice.member, answers={"height_cm": 180})
    if fields.get("due") == "soon":
        fields = fields | {"due": timezone.localdate() + timedelta(weeks=10)}
    assert told in post(practice.member, practice.member, name, at_least=False, **fields).text
    assert not practice.member.goals.exists()


def test_a_goal_leaves_the_coachs_pages_with_its_kind_of_data(practice):
    mia, coach = practice.member, signed_in(practice.coach)
    made = goal(mia, "weight_kg", 70, False, start=81.5, text="Lighter by June")
    pages = [reverse(name, args=[mia.pk]) for name in ("member", "member_report")]
    assert all("Lighter by June" in coach.get(path).text for path in pages)
    share(mia, kinds=EVERYTHING & ~Kind.BODY)
    assert not any(word in coach.get(path).text for path in pages for word in ("Lighter", "81.5"))
    assert coach.get(reverse("goal_number", args=[mia.pk, made.pk])).status_code == 404
    assert coach.post(reverse("goal", args=[mia.pk, made.pk]), {"remove": ""}).status_code == 404
    assert "not shared" in post(practice.coach, mia, "weight_kg", target="75", at_least=False).text
    assert "81.5 kg" in signed_in(mia).get(reverse("today")).text


def test_a_hidden_score_does_not_come_back_as_a_goal(practice):
    give_days(practice.member, days("sleep_quality_pct", [43], SET_ON))
    goal(practice.member, "sleep_quality_pct", 70, True)
    assert "43%" in signed_in(practice.member).get(reverse("today")).text
    hide_scores(member=practice.member, by=practice.coach, hidden=True)
    assert "43%" not in signed_in(practice.member).get(reverse("today")).text


def test_a_goal_leads_the_queue_and_the_trends(mined):
    def leaders():
        cards = [each for each in triage_one(mined.coach, mined.member) if each.state == QueueState.QUEUED]
        first = min(cards, key=lambda each: each.place)
        return first.type, trends(mined.member, EVERYTHING, 30)[0].label

    goal(mined.member, "steps", 11_000, True)
    assert leaders() == ("insight", "Steps")
    mined.member.goals.update(reached=True)
    goal(mined.member, "resting_hr", 55, False)
    assert leaders() == ("rule", "Resting heart rate")


def test_a_long_broken_night_is_not_good_on_any_page_and_no_goal_is_assumed(practice):
    mia = practice.member
    broken, sound = ({"sleep_minutes": 430, "in_bed_minutes": in_bed} for in_bed in (640, 460))
    give_days(mia, {SET_ON + timedelta(n): sound if n < 2 else broken for n in range(28)})
    marked = sum(night.poor for week in weeks_of_nights(mia, EVERYTHING) for night in week)
    assert (good_nights_of(mia).good, marked) == (2, 26)
    page = signed_in(mia).get(reverse("good_nights", args=[mia.pk]), headers={"HX-Request": "true"}).text
    assert "Good nights lately" in page and "The chance that" not in page
    assert "Usual for them" in signed_in(practice.coach).get(reverse("member_trends", args=[mia.pk])).text


def test_a_goal_on_the_practices_own_yes_or_no_is_in_days_a_week_and_leads_their_week(practice):
    call_command("measure", "migraine", "--role", "outcome", "--better", "less", "--yes-no")
    mia, attacks = practice.member, [1, 1, 0, 0, 0, 0, 0] * 4 + [1, 0, 0, 0, 0, 0, 0] * 4
    recorded = days("own:migraine", attacks, SET_ON - timedelta(28))
    give_days(mia, {day: values | {"steps": 9000} for day, values in recorded.items()})
    post(practice.coach, mia, "own:migraine", target="0.5", at_least=False)
    mia.goals.update(set_on=SET_ON)
    (progress,) = progress_of(mia)
    levels = [level.text for level in (progress.start, progress.now, progress.target)]
    assert levels == ["2 days a week", "1 day a week", "0.5 days a week"]
    page = signed_in(mia).get(reverse("my_data"))
    assert page.context["week"][0].label == "Migraine" and "more nights" not in page.text
    assert (
        signed_in(practice.coach).get(reverse("member", args=[mia.pk])).context["trends"][0].label
        == "Migraine"
    )


def test_a_weight_goal_stands_at_the_trend_that_every_page_gives(practice):
    mia, today = practice.member, timezone.localdate(timezone=practice.member.zone)
    weights = {0: 78, 1: 55, 7: 80, 8: 80, 9: 80}  # by days ago. 55 kg is a guest on the scale
    give_days(mia, {today - timedelta(back): {"weight_kg": kg} for back, kg in weights.items()})
    set_number(member=mia, name="weight_kg", target=75, at_least=False)
    pages = [(mia, reverse(name)) for name in ("today", "my_data", "weight")]
    pages += [
        (practice.coach, reverse(n, args=[mia.pk])) for n in ("member", "member_trends", "member_report")
    ]
    for who, path in pages:  # 80 - 2 * (1 - 1/e)
        assert set(re.findall(r">(\d\d\.\d) kg<", signed_in(who).get(path).text)) == {"78.7"}, path


def test_weight_gets_no_limit_in_a_pregnancy(practice):
    save_intake(member=practice.member, answers={"pregnant": True})
    assert "midwife" in post(practice.member, practice.member, "weight_kg", target="70", at_least=False).text


def test_a_week_of_training_is_its_total_though_the_app_is_silent_on_rest(practice):
    mia, runs = practice.member, {-9: 90, -6: 50, -5: 40, -4: 60, -3: 30, 1: 45, 3: 60}
    give_days(mia, days("sleep_minutes", [450] * 21, SET_ON - timedelta(14)))
    give_days(mia, {SET_ON + timedelta(n): {"exercise_minutes": run} for n, run in runs.items()}, "strava")
    give_days(mia, {SET_ON + timedelta(1): {"training_load": 225}})
    goal(mia, "exercise_minutes", 200 / 7, True)
    mia.goals.create(text="Run a marathon")
    (progress,) = progress_of(mia)
    assert (progress.start.text, progress.now.text) == ("3 h a week", "1 h 45 min a week")
    assert [each.label for each in trends(mia, EVERYTHING, 30)] == ["Exercise", "Time asleep"]
    page = signed_in(practice.coach).get(reverse("member_trends", args=[mia.pk])).text
    assert "Latest week: <strong>1 h 45 min in all</strong>. 3 h the week before." in page


def test_the_turn_of_a_cycle_is_no_progress_and_is_named_only_while_shared(practice):
    mia, cycle = practice.member, [460] * 14 + [400] * 14
    give_days(mia, days("sleep_minutes", cycle + cycle[:14], SET_ON - timedelta(28)))
    give_days(mia, {SET_ON - timedelta(back): {"period": 1} for back in (28, 0)}, "fitbit")
    goal(mia, "sleep_minutes", 450, True)
    (progress,) = progress_of(mia)
    assert (progress.start.text, progress.now.text, progress.met) == ("7 h 10 min", "7 h 10 min", False)
    coach, overview = signed_in(practice.coach), reverse("member", args=[mia.pk])
    assert "whole cycle" in coach.get(overview).text
    share(mia, kinds=EVERYTHING & ~Kind.CYCLE)
    assert "whole cycle" not in coach.get(overview).text + signed_in(mia).get(reverse("my_data")).text


def test_coach_and_member_are_told_the_same_bedtime_for_a_week(practice):
    give_days(practice.member, days("bedtime", [1320] * 6 + [150], SET_ON))
    (line,) = signed_in(practice.member).get(reverse("my_data")).context["week"]
    assert line.average == trends(practice.member, EVERYTHING, 30)[0].week == "22:00"
