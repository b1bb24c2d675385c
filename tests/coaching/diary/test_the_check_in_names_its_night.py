from datetime import time, timedelta
from importlib import import_module
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.apps import apps
from django.db import connection

from accounts.kinds import EVERYTHING, Kind
from accounts.services.members import set_consent
from devices.services.roster import add_shifts
from tests.coaching.diary.conftest import DAY, at, check_in, log, values
from tests.practice import signed_in

NIGHT = {"bedtime": "23:00", "wake_time": "07:00"}
NEXT = DAY + timedelta(1)


def today(member):
    return signed_in(member).get("/me/")


def test_a_short_sleep_after_a_night_shift_is_that_shifts(mia, clock):
    add_shifts(member=mia, dates=[DAY], starts=time(23), ends=time(7))
    clock.move_to(at("12:35", 1).timestamp())
    page = today(mia)
    assert "Your sleep on Wednesday 10 June, after Tuesday's night shift" in page.text
    check_in(mia, page.context["form"].asked.day, bedtime="08:45", wake_time="12:30")
    assert values(mia)["in_bed_minutes"] == 225 and mia.days.count() == 1


def test_an_early_riser_checks_in_and_starts_the_new_day(mia, clock):
    clock.move_to(at("03:40", 1).timestamp())
    assert "Tuesday night, into Wednesday 10 June" in today(mia).text
    check_in(mia, bedtime="21:00", wake_time="03:30")
    assert values(mia)["wake_time"] == 210 and "Wednesday 10 June · Checked in" in today(mia).text


def test_after_midnight_the_check_in_is_one_tap_away_and_the_day_goes_on(mia, clock):
    clock.move_to(at("00:30", 1).timestamp())
    page = today(mia)
    assert not page.context["form"] and page.context["day"] == DAY
    assert "Check in for Tuesday night" in page.text
    assert check_in(mia, bedtime="20:00", wake_time="00:15").status_code == 302


def test_a_page_left_open_overnight_asks_and_one_sent_late_does_not(mia, clock):
    clock.move_to(at("07:42", 2).timestamp())
    assert "is about Tuesday night" in check_in(mia, **NIGHT, as_last_night="on").text
    assert not mia.check_ins.exists()
    check_in(mia, **NIGHT, as_last_night="on", at=at("07:42", 1).isoformat())
    assert mia.check_ins.get().date == DAY


@pytest.mark.parametrize(("bedtime", "length"), [("13:15", "17 h 30 min"), ("05:45", "1 h")])
def test_an_unlikely_length_is_asked_about_once(mia, bedtime, length):
    asked = check_in(mia, bedtime=bedtime, wake_time="06:45", note="Kept")
    assert length in asked.text.replace("\xa0", " ") and "Kept</textarea>" in asked.text
    assert not mia.days.exists()
    check_in(mia, bedtime=bedtime, wake_time="06:45", sure="on")
    check_in(mia, rating=2)
    assert values(mia)["night_rating"] == 2


def test_today_offers_the_nights_missed_since_they_began(mia):
    assert today(mia).context["missed"] == []
    for back in (4, 2):
        check_in(mia, DAY - timedelta(back), **NIGHT)
    assert today(mia).context["missed"] == [DAY - timedelta(1), DAY - timedelta(3)]


def test_that_was_all_covers_a_meal_that_comes_later(mia):
    check_in(mia, **NIGHT, complete="on")
    log(mia, "meal", at("20:30"), 1)
    assert values(mia)["meal_to_bed_minutes"] == 150


@pytest.mark.parametrize(("answers", "minutes"), [({"complete": "on"}, 150), ({"caffeine_mg": 2}, None)])
def test_so_it_does_on_a_day_that_was_confirmed_before_the_upgrade(mia, answers, minutes):
    check_in(mia, **NIGHT, **answers)
    mia.check_ins.update(complete=False)  # as the new column starts out
    upgrade = import_module("coaching.migrations.0014_note_confirmed_days")
    upgrade.note_confirmed(apps, SimpleNamespace(connection=connection))
    log(mia, "meal", at("20:30"), 1)
    assert values(mia).get("meal_to_bed_minutes") == minutes


def test_what_is_left_out_is_said(mia):
    log(mia, "caffeine_mg", at("08:00"), 95)
    assert "Was that all?" in today(mia).text
    check_in(mia, **NIGHT, complete="false")
    assert "caffeine_mg" not in values(mia) and "Tuesday's coffee" in today(mia).text


def test_feelings_are_chosen_by_the_member_and_belong_to_the_morning(mia):
    def asked():
        return [measure.metric for measure in today(mia).context["form"].asked.measures]

    assert asked() == ["energy"]
    signed_in(mia).post("/me/check-in/", {"night": "on", "measures": ["readiness", "stress"]})
    assert asked() == ["readiness", "stress"]
    assert check_in(mia, **NIGHT, readiness=11).status_code == 409
    check_in(mia, **NIGHT, readiness=0, stress=2, energy=5)
    log(mia, "stress", at("07:30", 1), 4)
    assert values(mia, NEXT) == {"energy": 5, "readiness": 0, "stress": 3}
    assert not values(mia).keys() & values(mia, NEXT).keys()
    signed_in(mia).post(f"/me/check-in/{DAY}/", {"delete": ""})
    assert values(mia, NEXT) == {"stress": 4}


def test_a_tag_keeps_its_spelling(mia):
    for what in ("CBD  10mg", "tag:cbd_10mg"):
        signed_in(mia).post("/me/log/", {"uid": uuid4(), "what": what})
    for path in ("/me/", "/me/check-in/", "/me/offline/"):
        page = signed_in(mia).get(path).text
        assert "CBD 10mg" in page and "Cbd" not in page
    assert "CBD 10mg" in signed_in(mia).get(f"/members/{mia.pk}/days/{NEXT}/").text


@pytest.mark.parametrize("page", ["", f"{DAY}/"])
def test_the_coach_reads_a_note_beside_its_day_only_while_it_is_shared(mia, practice, page):
    def reads(viewer):
        return "Dog &lt;barked&gt;" in signed_in(viewer).get(f"/members/{mia.pk}/days/{page}").text

    check_in(mia, **NIGHT, complete="on", note="Dog <barked>")
    assert reads(practice.coach)
    for withdrawn in (Kind.SLEEP, Kind.HABITS):
        kinds = EVERYTHING & ~withdrawn
        set_consent(member=mia, coach=practice.coach, kinds=kinds, pooling=False, coach_may_upload=False)
        assert reads(mia) and not reads(practice.coach)
