from datetime import datetime, time, timedelta
from math import exp

import numpy as np
import orjson
import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.kinds import Kind
from coaching.training.selectors import session_to_rate, training_of
from devices.events import Workout
from devices.records import to_record
from devices.services.imports import begin_import, store, undo
from devices.sources.cairn_download.lines import event_line, events_in
from insights.methods.training_load import fading_mean
from tests.practice import LAST_DAY, give_days, share, signed_in


def run(member, day=LAST_DAY, minutes=40, **facts):
    start = datetime.combine(day, time(9), member.zone)
    return Workout(start, start + timedelta(minutes=minutes), minutes, "trail_running", **facts)


def upload(member, source, *workouts):
    batch = begin_import(member=member, name=source, by=member.user)
    store(batch, [to_record(source, workout) for workout in workouts])
    return batch


def rate(member, workout, effort):
    given = {"start": int(workout.start.timestamp()), "effort": effort}
    return signed_in(member).post(reverse("effort"), given, follow=True)


def test_the_averages_follow_the_published_formula_and_favour_no_newcomer():
    loads, mean = np.random.default_rng(1).choice([0.0, 0, 80, 200], 400), 0
    for load in loads:
        mean += (load - mean) * (1 - exp(-1 / 42))
    assert fading_mean(loads, 42)[-1] == pytest.approx(mean, rel=1e-3)
    assert fading_mean(np.array([50, np.nan] * 25), 42)[-1] == pytest.approx(50)


def test_one_tap_gives_the_load_and_a_second_replaces_it(practice):
    member = practice.member
    workout = run(member, timezone.localdate(timezone=member.zone) - timedelta(1), 15 * 60)
    upload(member, "garmin", workout)
    assert session_to_rate(member).sport == "Trail running"
    rate(member, workout, 3)
    rate(member, workout, 2)
    assert member.days.get().values.items() >= {"exercise_minutes": 900, "training_load": 1800}.items()
    assert not session_to_rate(member)


def test_a_rating_outlasts_a_new_upload_and_is_refused_once_the_workout_is_gone(practice):
    member, workout = practice.member, run(practice.member)
    first = upload(member, "strava", workout)
    rate(member, workout, 7)
    second = upload(member, "garmin", run(member, minutes=41, metres=8000, effort=2))
    assert member.days.get().values.items() >= {"exercise_minutes": 41, "training_load": 287}.items()
    undo(second), undo(first)
    assert not member.days.exists()
    assert "changed or removed" in rate(member, workout, 7).text


def test_this_mornings_steps_do_not_make_today_a_day_of_rest(practice):
    member, today = practice.member, timezone.localdate(timezone=practice.member.zone)
    upload(member, "garmin", *(run(member, today - timedelta(back)) for back in range(1, 30)))
    give_days(member, {today: {"steps": 300}})
    shown = training_of(member, practice.coach)
    assert (shown.recent, shown.long_term) == pytest.approx((40, 40))


def test_two_vendors_records_of_a_run_are_one_session_and_their_loads_never_mix(practice):
    member, days = practice.member, [LAST_DAY - timedelta(back) for back in range(60)]
    upload(member, "garmin", *(run(member, day, load=100, metres=8000) for day in days))
    upload(member, "strava", *(run(member, day, load=30, metres=8100) for day in days[5:]))
    upload(member, "whoop", *(run(member, day, load=12.5) for day in days))
    garmin, strava = (training_of(member, practice.coach, 30, scale) for scale in ("garmin", "strava"))
    assert (garmin.recent, garmin.long_term, strava.recent) == pytest.approx((100, 100, 30))
    assert strava.scale.missing == 5
    assert {scale.key for scale in garmin.scales} == {"garmin", "strava", "minutes"}
    week = garmin.weeks[0]  # the last day is a Sunday
    assert (week.sessions, week.length, week.distances) == (7, "4 h 40 min", ["Running 56 km"])


def test_a_coach_sees_heart_rate_and_sessions_only_while_they_are_shared(practice):
    member = practice.member
    upload(member, "garmin", run(member, heart_rate=151))
    for kinds, seen in (
        (Kind.ACTIVITY | Kind.RECOVERY, [True, True]),
        (Kind.ACTIVITY, [True, False]),
        (Kind.RECOVERY, [False, False]),
    ):
        share(member, kinds=kinds)
        page = signed_in(practice.coach).get(reverse("training", args=[member.pk])).text
        assert ["Trail running" in page, "151 bpm" in page] == seen


def test_a_downloaded_workout_comes_back_with_its_facts(practice):
    workout = run(practice.member, metres=8000, heart_rate=151, load=80, effort=6)
    line = orjson.loads(orjson.dumps(event_line("garmin", workout)))
    assert list(events_in(line)) == [workout]


def test_a_hard_week_that_went_unrated_is_not_shown_as_rest(practice):
    member, days = practice.member, [LAST_DAY - timedelta(back) for back in range(0, 60, 2)]
    upload(member, "garmin", *(run(member, day, effort=5) for day in days[3:]))
    upload(member, "garmin", *(run(member, day, minutes=120) for day in days[:3]))
    shown = training_of(member, practice.coach)
    assert shown.scale.key == "minutes" and shown.recent > 1.5 * shown.long_term
