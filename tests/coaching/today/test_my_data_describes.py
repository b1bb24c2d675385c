import re
from datetime import timedelta

from accounts.kinds import Kind
from coaching.good_nights.services import hide_scores
from coaching.today.selectors.last_night import NightFigure, last_night
from coaching.today.selectors.my_week import WeekAverage, sleep_timing, week_until
from tests.coaching.diary.conftest import DAY, at
from tests.practice import give_days, share, signed_in


def test_the_week_averages_known_days_on_the_members_clock(mia):
    mia.twelve_hour = True
    nights = {0: 1410, 6: 50, 7: 1320}
    give_days(mia, {DAY - timedelta(back): {"bedtime": bed} for back, bed in nights.items()})
    assert week_until(mia, DAY) == [WeekAverage("Bedtime", "11:30 pm", 2, "10:00 pm", True)]


def test_workouts_are_added_up_and_a_new_device_is_not_compared_with_the_old(mia):
    give_days(mia, {DAY - timedelta(8): {"hrv_ms": 70, "exercise_minutes": 20}}, "apple_health")
    give_days(mia, {DAY - timedelta(back): {"exercise_minutes": 45} for back in (1, 4)}, "apple_health")
    give_days(mia, {DAY: {"hrv_ms": 40}}, "oura")
    lines = {line.label: (line.average, line.before) for line in week_until(mia, DAY)}
    assert lines == {"Exercise, in all": ("1 h 30 min", "20 min"), "HRV": ("40 ms", "–")}


def test_a_new_member_is_told_what_comes_when_and_the_first_visit_suggests_waking(mia, clock):
    client = signed_in(mia)
    assert "After 28 more nights" in client.get("/me/").text
    clock.shift(timedelta(hours=1))
    assert 'value="07:40"' in client.get("/me/").text


def test_a_look_at_the_phone_in_the_night_is_not_waking(mia, clock):
    client = signed_in(mia)
    for moment in ("04:10", "07:20"):
        clock.move_to(at(moment, 1).timestamp())
        assert f'value="{moment}"' in client.get("/me/").text


def test_sleep_after_night_shifts_has_its_own_usual_times(mia):
    nights = [{"bedtime": 1380}] * 4 + [{"bedtime": 450, "tag:night_shift": 1}] * 3
    give_days(mia, {DAY - timedelta(back): night for back, night in enumerate(nights)})
    usual = [line[:2] for line in sleep_timing(mia, DAY)]
    assert usual == [("Bedtime", "23:00"), ("Bedtime after a night shift", "07:30")]


def test_hidden_scores_are_on_none_of_the_members_pages(mia):
    give_days(mia, {DAY: {"sleep_quality_pct": 63, "sleep_minutes": 400}})
    client, days = signed_in(mia), f"/members/{mia.pk}/days/"
    pages = ("/me/data/", days, f"{days}{DAY}/")
    assert all("63%" in client.get(page).text for page in pages)
    hide_scores(member=mia, by=mia.user, hidden=True)
    assert not [page for page in pages if "63%" in client.get(page).text]


def test_last_night_stands_beside_the_median_of_the_same_devices_earlier_nights(mia):
    earlier = (400, 410, 420, 430, 440, 450, 900)
    give_days(
        mia, {DAY - timedelta(1 + back): {"sleep_minutes": m} for back, m in enumerate(earlier)}, "oura"
    )
    give_days(mia, {DAY - timedelta(back): {"resting_hr": 70} for back in range(10, 20)}, "fitbit")
    assert not last_night(mia, DAY)
    give_days(mia, {DAY: {"sleep_minutes": 455, "in_bed_minutes": 500, "resting_hr": 52}}, "oura")
    assert last_night(mia, DAY) == [
        NightFigure("Time asleep", "7 h 35 min", "7 h 10 min"),
        NightFigure("Resting heart rate", "52 bpm", ""),
    ]
    assert "Usually 7 h 10 min" in signed_in(mia).get("/me/").text
    hide_scores(member=mia, by=mia.user, hidden=True)
    assert "Last night" not in signed_in(mia).get("/me/").text


def test_a_day_does_not_repeat_its_labels_and_leads_to_the_nearest_days_with_data(mia):
    shown = {"steps": 8429, "stress": 3, "alcohol_drinks": 2, "awakenings": 1}
    give_days(mia, {DAY - timedelta(9): shown, DAY - timedelta(4): shown, DAY: shown})
    page = signed_in(mia).get(f"/members/{mia.pk}/days/2026-06-05/").text
    assert re.findall(r"<td>(.*?)</td>", page) == ["1", "8,429", "2 drinks", "3 of 5"]
    assert re.findall(r'/days/([\d-]+)/">\w+ day<', page) == ["2026-05-31", "2026-06-09"]


def test_a_coach_is_not_led_to_dates_that_hold_only_withheld_data(mia):
    give_days(mia, {DAY - timedelta(4): {"steps": 8429}, DAY: {"weight_kg": 70}})
    share(mia, kinds=Kind.ACTIVITY)
    coach, days = signed_in(mia.coach), f"/members/{mia.pk}/days/"
    assert "to 5 Jun 2026" in coach.get(days).text
    assert "2026-06-09" not in coach.get(f"{days}2026-06-05/").text
