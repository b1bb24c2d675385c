from datetime import date, time
from uuid import uuid4

import pytest

from coaching.diary.models import CheckInSettings
from coaching.diary.views.outbox import owner_mark
from devices.events import Sleep, Workout
from devices.records import to_record
from devices.selectors import imports_of
from devices.selectors.so_far import today_so_far
from devices.services.imports import begin_import, store
from tests.coaching.diary.conftest import DAY, at, check_in, log, values
from tests.practice import signed_in

NIGHT = {"bedtime": "23:00", "wake_time": "07:00"}
WATCH = Sleep(at("23:12"), at("06:48", 1), {"sleep_minutes": 401, "sleep_quality_pct": 71})


def sync(member, *events):
    store(begin_import(member=member, name="watch"), [to_record("oura", event) for event in events])


def test_a_coffee_is_live_at_once_but_no_total_until_it_is_confirmed(mia):
    for clock in ("08:00", "16:30", "16:30"):
        log(mia, "caffeine_mg", at(clock), 95)
    assert today_so_far(mia, at("12:00")).values["caffeine_mg"] == 95
    check_in(mia, **NIGHT)
    assert not {"caffeine_mg", "alcohol_drinks"} & values(mia).keys()
    check_in(mia, complete="on")
    assert values(mia).items() >= {"caffeine_mg": 285, "late_caffeine_mg": 190, "alcohol_drinks": 0}.items()
    assert not imports_of(mia.user)


def test_cups_with_no_time_leave_late_caffeine_unknown(mia):
    log(mia, "caffeine_mg", at("08:00"), 95)
    check_in(mia, **NIGHT, caffeine_mg=3)
    assert values(mia)["caffeine_mg"] == 285
    assert not {"late_caffeine_mg", "alcohol_drinks"} & values(mia).keys()


def test_time_in_bed_is_not_sleep(mia):
    check_in(mia, **NIGHT)
    assert values(mia) == {"bedtime": 1380, "wake_time": 420, "in_bed_minutes": 480}
    check_in(mia, sleep_latency_minutes=20, awakenings=2, awake_minutes=25)
    assert values(mia)["sleep_minutes"] == 435


def test_the_night_the_clocks_go_forward_is_an_hour_shorter(mia):
    check_in(mia, date(2026, 3, 28), **NIGHT)
    assert values(mia, date(2026, 3, 28))["in_bed_minutes"] == 420


def test_confirming_a_devices_night_adds_only_the_rating_and_a_changed_time(mia):
    sync(mia, WATCH)
    measured = values(mia)
    check_in(mia, rating=4)
    assert values(mia) == measured | {"night_rating": 4}
    assert mia.days.get(date=DAY).sources["bedtime"] == "oura"
    check_in(mia, bedtime="22:50")
    check_in(mia)
    assert values(mia) == measured | {"bedtime": 1370, "in_bed_minutes": 478}


def test_nobody_sleeps_longer_than_the_night_that_they_corrected(mia):
    sync(mia, WATCH)
    check_in(mia, bedtime="01:48")
    assert values(mia)["in_bed_minutes"] == 300 and "sleep_minutes" not in values(mia)


@pytest.mark.parametrize("moment", [at("23:50"), at("00:30", 1)])
def test_a_coffee_after_the_stated_bedtime_is_late(mia, moment):
    log(mia, "caffeine_mg", moment, 95)
    check_in(mia, **NIGHT, complete="on")
    assert values(mia)["late_caffeine_mg"] == 95 and mia.days.count() == 1


def test_the_suggested_bedtime_is_after_the_last_drink(mia):
    log(mia, "alcohol_drinks", at("01:30", 1), 1)
    asked = signed_in(mia).get("/me/").context["form"].asked
    assert time(1, 30) <= asked.likely[0] <= asked.bedtime <= time(3)


def test_a_small_change_of_time_keeps_an_entry_in_its_night(mia):
    log(mia, "alcohol_drinks", at("04:30", 1), 1)
    check_in(mia, bedtime="05:00", wake_time="07:30", complete="on")
    signed_in(mia).post(f"/me/log/{mia.entries.get().pk}/", {"time": "04:45", "amount": 1})
    assert mia.entries.values_list("at", "date").get() == (at("04:45", 1), DAY)


def test_a_night_and_yesterdays_log_are_recent_data(mia):
    log(mia, "meal", at("19:00"), 1)
    check_in(mia, **NIGHT)
    assert today_so_far(mia, at("08:00", 1)).as_of == {"meal": at("19:00"), "wake_time": at("07:00", 1)}


def test_a_watch_that_syncs_after_the_check_in_wins(mia):
    log(mia, "exercise_minutes", at("18:00", -1), 30)
    check_in(mia, **NIGHT, sleep_latency_minutes=5, awakenings=0, complete="on")
    assert values(mia).items() >= {"sleep_minutes": 475, "exercise_minutes": 0}.items()
    sync(mia, WATCH, Workout(at("17:00"), at("17:40"), 40))
    assert values(mia).items() >= {"sleep_minutes": 401, "bedtime": 1392, "exercise_minutes": 40}.items()


def test_a_drink_before_a_very_late_bed_belongs_to_the_evening(mia):
    log(mia, "alcohol_drinks", at("04:30", 1), 1)
    check_in(mia, bedtime="05:00", wake_time="07:30", complete="on")
    assert values(mia)["alcohol_drinks"] == 1 and mia.days.count() == 1


@pytest.mark.parametrize(
    "wrong",
    [{"wake_time": "11:00"}, {"bedtime": "07:00"}, {"awake_minutes": 500}, {"rating": 9}, {"shown": "[1]"}],
)
def test_an_impossible_night_is_refused(mia, wrong):
    assert check_in(mia, **NIGHT | wrong).status_code == 409
    assert not mia.days.exists()


def test_an_entry_is_added_once_can_be_moved_and_stays_deleted(mia):
    check_in(mia, **NIGHT, complete="on")
    client, tap = signed_in(mia), {"uid": uuid4(), "what": "caffeine_mg", "day": DAY, "time": "09:00"}
    client.post("/me/log/", tap)
    client.post("/me/log/", tap)
    assert values(mia).items() >= {"caffeine_mg": 95, "late_caffeine_mg": 0}.items()
    page = f"/me/log/{mia.entries.get().pk}/"
    client.post(page, {"time": "20:00", "amount": 2})
    assert values(mia)["late_caffeine_mg"] == 190
    client.post(page, {"delete": ""})
    client.post("/me/log/", tap)
    assert values(mia)["caffeine_mg"] == 0


def test_an_own_tag_is_asked_about_from_then_on(mia):
    signed_in(mia).post("/me/log/", {"uid": uuid4(), "what": "Hot bath", "at": at("20:00", -1).isoformat()})
    check_in(mia, **NIGHT, complete="on")
    assert [day.values["tag:hot_bath"] for day in mia.days.order_by("date")] == [1, 0]


def test_a_queued_entry_never_lands_in_another_account(mia, practice):
    tap, mark = {"uid": uuid4(), "what": "meal"}, {"Cairn-Owner": owner_mark(mia)}
    assert signed_in(practice.other_member).post("/me/log/", tap, headers=mark).status_code == 403
    assert not practice.other_member.entries.exists()
    assert signed_in(mia).post("/me/log/", tap, headers=mark).status_code == 204


@pytest.mark.parametrize(
    ("amount", "tag"), [("alcohol_drinks", "tag:alcohol"), ("caffeine_mg", "tag:caffeine")]
)
@pytest.mark.parametrize(("typed", "tapped", "any_had"), [("2", False, 1), ("", True, 1), ("", False, 0)])
def test_an_amount_answers_the_yes_or_no_of_the_same_habit(mia, amount, tag, typed, tapped, any_had):
    CheckInSettings.objects.create(member=mia, habits=[amount, tag])
    if tapped:
        log(mia, amount, at("19:00"), 1)
    assert f'name="{tag}"' not in signed_in(mia).get("/me/").text
    check_in(mia, complete="on", **{amount: typed})
    assert values(mia)[tag] == any_had
